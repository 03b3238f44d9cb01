// The commands an operator can send to a running server. One table defines each command's route,
// argument checks and `redoubt admin` subcommand.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/net/http.hpp"
#include "shared/core/result.hpp"

namespace redoubt::admin {

inline constexpr std::string_view kApiPrefix = "/admin/api/";

struct Parameter {
  enum class Kind : std::uint8_t { text, integer, flag };
  enum class Need : std::uint8_t { required, positional, option };  // the last two may be left out

  std::string_view name;
  Kind kind;
  Need need;
  std::int64_t max = 0;  // maximum text length or integer value; the minimum is 1
  std::string_view help;

  [[nodiscard]] std::optional<std::string> fault_in(std::string_view value) const;
};

struct Command {
  std::string_view name;
  // An action is a POST with a JSON object, and is audited. The others are GETs with a query.
  bool is_action = false;
  std::string_view help;
  std::vector<Parameter> parameters;

  [[nodiscard]] std::string method() const { return is_action ? "POST" : "GET"; }
  [[nodiscard]] std::string path() const { return std::string(kApiPrefix) + std::string(name); }
};

[[nodiscard]] std::span<const Command> all_commands();
// Null if there is none.
[[nodiscard]] const Command* find_command(std::string_view name);

// The supplied arguments, each validated against its parameter.
struct Arguments {
  std::map<std::string, std::string, std::less<>> values;

  [[nodiscard]] bool has(std::string_view name) const { return values.contains(name); }
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t otherwise = 0) const;
};

[[nodiscard]] std::size_t count_characters(std::string_view utf8);

// An error's place is the argument's name, if one is at fault.
[[nodiscard]] Result<Arguments> read_arguments(const Command& command, const net::Request& request);

}  // namespace redoubt::admin
