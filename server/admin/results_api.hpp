// The play listener's routes under /api/results, which only the service token may read.
#pragma once

#include "server/admin/database.hpp"
#include "server/net/http.hpp"

namespace redoubt::admin {

[[nodiscard]] net::MoreRoutes result_routes(Database& database);

}  // namespace redoubt::admin
