// The admin token, and the checks that a request passes before anything answers it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "server/net/http.hpp"
#include "shared/core/result.hpp"

namespace redoubt::admin {

inline constexpr const char* kTokenFile = "admin.token";
inline constexpr const char* kTokenVariable = "REDOUBT_ADMIN_TOKEN";

[[nodiscard]] Result<std::string> parse_token(std::string place, std::string_view text);
[[nodiscard]] Result<std::string> read_token(const std::filesystem::path& file);
// The folder's token, made if there is none. Nothing, if there is none and none can be written.
[[nodiscard]] Result<std::optional<std::string>> token_of_folder(
    const std::filesystem::path& data_dir);

// Refuses what another site's page could make a host's browser send: a request from that origin,
// or to a name that the site has pointed at this machine. An address cannot be rebound.
[[nodiscard]] std::optional<net::Problem> check_site(const net::Request& request);
// A server with no token refuses everyone.
[[nodiscard]] std::optional<net::Problem> check_token(const net::Request& request,
                                                      const std::optional<std::string>& token);

}  // namespace redoubt::admin
