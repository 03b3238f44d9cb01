#include "loadtest/api.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "client/cpp/http.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

using Json = nlohmann::json;

std::string order_of(const Options& options) {
  Json order = Json::object();
  if (!options.map.empty()) order["map"] = options.map;
  if (!options.rules.empty()) order["rules"] = options.rules;
  if (options.enemies) order["enemies"] = *options.enemies;
  return order.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Empty, unless the body is JSON with a string there.
std::string string_at(const std::string& body, const char* path) {
  const Json json = Json::parse(body, nullptr, /*allow_exceptions=*/false);
  const Json::json_pointer pointer(path);
  return json.contains(pointer) && json[pointer].is_string() ? json[pointer].get<std::string>()
                                                             : "";
}

Result<std::string> match_id_in(const Result<client::HttpResponse>& response, const Url& server) {
  constexpr int kCreated = 201;
  if (!response) {
    return fail(response.error().place, response.error().cause,
                "check that it is running, and that this is its play address");
  }
  std::string id = string_at(response->body, "/id");
  if (response->status == kCreated && !id.empty()) return id;
  const std::string why = string_at(response->body, "/error/message");
  return fail(server.text(), fmt::format("no match was opened (HTTP {})", response->status),
              why.empty() ? "check that this is a Redoubt server's play address" : printable(why));
}

}  // namespace

void open_match(boost::asio::io_context& io, const Url& server, const Options& options,
                MatchOpened opened) {
  client::fetch(io, server, {"POST", "/api/matches", order_of(options), options.headers},
                [server, opened = std::move(opened)](const Result<client::HttpResponse>& response) {
                  opened(match_id_in(response, server));
                });
}

}  // namespace redoubt::loadtest
