#include "server/admin/results_api.hpp"

#include <nlohmann/json.hpp>

#include "server/admin/responses.hpp"
#include "server/net/routes.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::admin {
namespace {

constexpr std::string_view kResultsPath = "/api/results";
constexpr std::string_view kResultPrefix = "/api/results/";

void respond_with_result(Database& database, const std::string& match_id,
                         const net::Respond& respond) {
  database.use([&database, match_id, respond](sql::Database& store) {
    const Result<Json> result = read_result(store, match_id);
    if (!result) {
      respond(store_failure(database, result.error()));
    } else if (result->is_null()) {
      respond(net::error_response({net::Status::not_found, "no_such_result",
                                   "there is no result of a match " + quote(match_id)}));
    } else {
      respond(json_response(*result));
    }
  });
}

}  // namespace

net::MoreRoutes result_routes(Database& database) {
  return [&database](const net::Request& request, const net::Respond& respond) {
    const bool is_list = request.path == kResultsPath;
    if (!is_list && !request.path.starts_with(kResultPrefix)) return false;
    if (!request.peer.is_service) {
      respond(net::error_response(
          {net::Status::unauthorized, "service_token_required",
           "results need the server's service_token, as \"Authorization: Bearer TOKEN\""}));
    } else if (is_list) {
      const Command& command = *find_command("results");
      if (const auto given = accept_arguments(command, request, respond)) {
        respond_with_page(database, read_results, command, *given, respond);
      }
    } else if (accept_arguments({.name = "a result"}, request, respond)) {
      const std::string id = request.path.substr(kResultPrefix.size());
      respond_with_result(database, lower_case(percent_decode(id).value_or(id)), respond);
    }
    return true;
  };
}

}  // namespace redoubt::admin
