#include "server/admin/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "server/net/limits.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::admin {
namespace {

using enum Parameter::Kind;
using enum Parameter::Need;

constexpr std::int64_t kMaxId = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kMaxWord = 64;
constexpr auto kMaxSentence = static_cast<std::int64_t>(net::kMaxChatCharacters);

constexpr Parameter kMatch{"match", text, required, kMaxWord, "The match's id"};
constexpr Parameter kPlayer{"player", text, required, kMaxWord,
                            "As `players` lists them: a player's id (2), or a spectator's (s17)"};
constexpr Parameter kReason{"reason", text, option, kMaxSentence, "What the players are told"};
constexpr Parameter kUndo{"undo", flag, option, 0, "Also take down what the player built"};
constexpr Parameter kLimit{"limit", integer, option, 1000, "How many to list [50]"};
constexpr Parameter kBefore{"before", integer, option, kMaxId, "List only those with a lower id"};

constexpr Parameter with(Parameter parameter, Parameter::Need need) {
  parameter.need = need;
  return parameter;
}

std::vector<Command> make_commands() {
  constexpr bool kView = false;
  constexpr bool kAction = true;
  return {
      {"status", kView, "Say whether the server is draining, and whether its records are saved"},
      {"servers", kView, "List the live servers of a cluster"},
      {"matches", kView, "List the matches, with the costliest tick first"},
      {"players", kView, "List the players and their round trips", {with(kMatch, positional)}},
      {"content", kView, "List the errors and warnings in your maps, rules and mode packs"},
      {"trace",
       kAction,
       "Time each stage of a match's next ticks",
       {kMatch, {"ticks", integer, option, 900, "How many ticks [90]"}}},
      {"kick", kAction, "Remove a player from a match", {kMatch, kPlayer, kReason, kUndo}},
      {"ban",
       kAction,
       "Keep a player, a network or an account off the server",
       {with(kMatch, positional),
        with(kPlayer, positional),
        {"network", text, option, kMaxWord, "An address, or a range such as 203.0.113.0/24"},
        {"account", text, option, 256, "The subject of a join ticket"},
        {"duration", text, option, kMaxWord, "As in 30m, 12h or 7d [until it is lifted]"},
        kReason,
        kUndo}},
      {"bans", kView, "List the bans in force"},
      {"unban", kAction, "Lift a ban", {{"id", integer, required, kMaxId, "As `bans` lists it"}}},
      {"undo", kAction, "Take down what a player built", {kMatch, kPlayer}},
      {"end", kAction, "End a match, and dismiss everyone in it", {kMatch, kReason}},
      {"announce",
       kAction,
       "Show a line in every match, or in one",
       {{"text", text, required, kMaxSentence, "The line"}, with(kMatch, option)}},
      {"drain", kAction, "Refuse new matches and then stop, as on SIGTERM"},
      {"results", kView, "List the results of matches, newest first", {kLimit, kBefore}},
      {"unrank",
       kAction,
       "Take an entry off the daily challenge's leaderboards",
       {{"entry", text, required, kMaxWord, "The id of the entry's match"}}},
      {"audit", kView, "List what hosts have done, newest first", {kLimit, kBefore}},
  };
}

// The raw arguments, with booleans as "true" and "false".
using Given = std::vector<std::pair<std::string, std::string>>;

Result<Given> split_body(const net::Request& request) {
  if (!request.query.empty()) return fail("", "an action takes its arguments in a JSON body");
  const std::string body = trim(request.body).empty() ? "{}" : request.body;
  const auto json = nlohmann::json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) return fail("", "the body is not a JSON object");
  Given given;
  for (const auto& [name, value] : json.items()) {
    if (value.is_structured()) return fail(quote(name), "this must be a single value");
    if (value.is_null()) continue;
    given.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return given;
}

Error unknown_argument(const Command& command, std::string_view name) {
  std::vector<std::string> known(command.parameters.size());
  std::ranges::transform(command.parameters, known.begin(), &Parameter::name);
  return {"", fmt::format("{} takes no argument {}", command.name, quote(name)),
          suggest(name, known)};
}

}  // namespace

std::size_t count_characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::optional<std::string> Parameter::fault_in(std::string_view value) const {
  if (kind == flag) {
    if (value == "true" || value == "false") return std::nullopt;
    return quote(value) + " is neither true nor false";
  }
  if (kind == integer) {
    const std::int64_t number = parse_integer(value).value_or(0);
    if (number >= 1 && number <= max) return std::nullopt;
    return fmt::format("{} is not a whole number from 1 to {}", quote(value), max);
  }
  if (value.empty()) return "the text is empty";
  if (printable(value) != value) return "the text holds a control character, or is not UTF-8";
  if (std::cmp_less_equal(count_characters(value), max)) return std::nullopt;
  return fmt::format("the text is longer than {} characters", max);
}

std::span<const Command> all_commands() {
  static const std::vector<Command> kCommands = make_commands();
  return kCommands;
}

const Command* find_command(std::string_view name) {
  const std::span<const Command> commands = all_commands();
  const auto found = std::ranges::find(commands, name, &Command::name);
  return found != commands.end() ? &*found : nullptr;
}

std::string Arguments::text(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

std::int64_t Arguments::integer(std::string_view name, std::int64_t otherwise) const {
  return parse_integer(text(name)).value_or(otherwise);
}

Result<Arguments> read_arguments(const Command& command, const net::Request& request) {
  const Result<Given> given = command.is_action ? split_body(request) : parse_query(request.query);
  if (!given) return fail(given.error());
  Arguments arguments;
  for (const auto& [name, written] : *given) {
    const auto parameter = std::ranges::find(command.parameters, name, &Parameter::name);
    if (parameter == command.parameters.end()) return fail(unknown_argument(command, name));
    const std::string_view value = trim(written);
    if (const auto fault = parameter->fault_in(value)) return fail(name, *fault);
    if (parameter->kind != flag || value == "true") arguments.values[name] = value;
  }
  for (const Parameter& parameter : command.parameters) {
    if (parameter.need == required && !arguments.has(parameter.name))
      return fail(std::string(parameter.name), "this argument is missing");
  }
  return arguments;
}

}  // namespace redoubt::admin
