// What the admin's routes and the results' routes have in common.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "server/admin/commands.hpp"
#include "server/admin/records.hpp"
#include "server/net/http.hpp"

namespace redoubt::admin {

[[nodiscard]] net::Response json_response(const Json& json);
[[nodiscard]] net::Response store_failure(const Database& database, const Error& error);

// Checks the request's method and arguments. Otherwise it responds, and returns nothing.
[[nodiscard]] std::optional<Arguments> accept_arguments(const Command& command,
                                                        const net::Request& request,
                                                        const net::Respond& respond);

using ReadPage = Result<Json> (*)(sql::Database& store, Page page);
// Responds with {"COMMAND": [...]}, for the page that the arguments `limit` and `before` give.
void respond_with_page(Database& database, ReadPage read, const Command& command,
                       const Arguments& given, const net::Respond& respond);

}  // namespace redoubt::admin
