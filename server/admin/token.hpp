// The admin token, and the checks that a request passes before anything answers it.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/net/http.hpp"
#include "server/sql/database.hpp"
#include "shared/core/result.hpp"

namespace redoubt::admin {

inline constexpr const char* kTokenFile = "admin.token";
inline constexpr const char* kTokenVariable = "REDOUBT_ADMIN_TOKEN";

[[nodiscard]] Result<std::string> parse_token(std::string place, std::string_view text);
[[nodiscard]] Result<std::string> read_token(const std::filesystem::path& file);
// Returns the folder's token, creating it if needed, or nullopt if it cannot be created.
[[nodiscard]] Result<std::optional<std::string>> token_of_folder(
    const std::filesystem::path& data_dir);
[[nodiscard]] Result<std::string> read_cluster_token(sql::Database& cluster);
// What a cluster's server accepts: the cluster's token, and the folder's if that is another. A
// folder or a cluster that has no token gets the other's. The path may be empty.
[[nodiscard]] Result<std::vector<std::string>> tokens_in_cluster(
    sql::Database& cluster, const std::filesystem::path& data_dir);

// Blocks cross-site requests and DNS rebinding against the operator's browser: refuses a foreign
// Origin, and any Host but localhost or an IP address, which cannot be rebound.
[[nodiscard]] std::optional<net::Problem> check_site(const net::Request& request);
// A server with no token refuses everyone.
[[nodiscard]] std::optional<net::Problem> check_token(const net::Request& request,
                                                      std::span<const std::string> tokens);

}  // namespace redoubt::admin
