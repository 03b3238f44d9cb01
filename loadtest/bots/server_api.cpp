#include "loadtest/bots/server_api.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "client/cpp/http.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::loadtest {
namespace {

using Json = nlohmann::json;

using Headers = std::vector<std::pair<std::string, std::string>>;

Headers token_header(const Options& options) {
  if (options.load_test_token.empty()) return {};
  return {{"X-Load-Test-Token", options.load_test_token}};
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
  if (!response) return fail(response.error());
  std::string id = string_at(response->body, "/id");
  if (response->status == kCreated && !id.empty()) return id;
  const std::string why = string_at(response->body, "/error/message");
  return fail(server.text(), fmt::format("no match was opened (HTTP {})", response->status),
              why.empty() ? "check that this is a Redoubt server's play address"
                          : escape_for_terminal(why));
}

ServerState server_state_in(const Result<client::HttpResponse>& response) {
  if (!response) return ServerState::unreachable;
  const std::string code = string_at(response->body, "/error/code");
  if (code == "draining") return ServerState::draining;
  // From a load balancer with no server, or a server without its database.
  constexpr int kBadGateway = 502;
  const bool is_down = response->status >= kBadGateway && code != "server_full";
  return is_down ? ServerState::unreachable : ServerState::serving;
}

}  // namespace

std::string ticket_for(const Options& options, int client) {
  return options.tickets.sign(fmt::format("loadtest-{}-{}", options.scenario.seed, client),
                              std::chrono::system_clock::now());
}

client::HttpRequest request_to(std::string path, const Options& options, int client) {
  client::HttpRequest request{
      .path = std::move(path), .headers = token_header(options), .trust = options.trust};
  if (!request.path.starts_with("/api/")) return request;
  std::string credential = ticket_for(options, client);
  if (credential.empty()) credential = percent_encode(options.password);
  if (!credential.empty()) request.headers.emplace_back("Authorization", "Bearer " + credential);
  return request;
}

std::string match_request_body(const MatchPlan& match, std::uint64_t seed) {
  Json body{{"seed", seed}};
  // A server from before there were several games refuses this field.
  if (match.game != kDefaultGame) body["game"] = match.game;
  if (!match.map.empty()) body["map"] = match.map;
  if (!match.rules.empty()) body["rules"] = match.rules;
  if (match.enemies) body["enemies"] = *match.enemies;
  return body.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void open_match(boost::asio::io_context& io, const Url& server, const Options& options,
                const MatchPlan& match, std::uint64_t seed, MatchOpened opened) {
  client::HttpRequest request = request_to("/api/matches", options);
  request.method = "POST";
  request.body = match_request_body(match, seed);
  client::fetch(io, server, std::move(request),
                [server, opened = std::move(opened)](const Result<client::HttpResponse>& response) {
                  opened(match_id_in(response, server), server_state_in(response));
                });
}

client::Address socket_address(const Url& server, const Options& options) {
  client::Address address = client::websocket_address(server);
  address.timeout = std::chrono::seconds(30);
  address.headers = token_header(options);
  address.trust = options.trust;
  return address;
}

}  // namespace redoubt::loadtest
