#include "server/admin/responses.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "server/net/routes.hpp"

namespace redoubt::admin {

net::Response json_response(const Json& json) {
  return {net::Status::ok, "application/json",
          json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'};
}

// A cluster's database is likely to come back by itself.
net::Response store_failure(const Database& database, const Error& error) {
  return net::error_response(
      {database.is_shared() ? net::Status::unavailable : net::Status::internal_error, "database",
       error.message()});
}

std::optional<Arguments> accept_arguments(const Command& command, const net::Request& request,
                                          const net::Respond& respond) {
  if (request.method != command.method()) {
    net::Response response =
        net::error_response({net::Status::method_not_allowed, "method_not_allowed",
                             fmt::format("{} takes {}", request.path, command.method())});
    response.allow = command.method();
    respond(std::move(response));
    return std::nullopt;
  }
  Result<Arguments> given = read_arguments(command, request);
  if (given) return std::move(*given);
  respond(net::error_response({net::Status::bad_request, "bad_argument", given.error().message()}));
  return std::nullopt;
}

void respond_with_page(Database& database, ReadPage read, const Command& command,
                       const Arguments& given, const net::Respond& respond) {
  const Page page{given.integer("limit", Page{}.limit), given.integer("before", Page{}.before)};
  database.use([&database, read, page, name = command.name, respond](sql::Database& store) {
    const Result<Json> rows = read(store, page);
    respond(rows ? json_response({{name, *rows}}) : store_failure(database, rows.error()));
  });
}

}  // namespace redoubt::admin
