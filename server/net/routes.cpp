#include "server/net/routes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "protocol/limits.hpp"
#include "protocol/match_id.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::net {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kMatchPrefix = "/api/matches/";
constexpr std::string_view kPreviewPrefix = "/api/maps/";
constexpr std::string_view kPreviewSuffix = ".png";
constexpr std::array<std::string_view, 8> kMatchFields{"map",  "rules",   "difficulty", "private",
                                                       "seed", "enemies", "client_key", "game"};

std::string name_of(wire::Difficulty difficulty) {
  return lower_case(wire::EnumNameDifficulty(difficulty));
}

Response json_response(Status status, const Json& json) {
  // A message may quote the request, whose bytes need not be UTF-8.
  return {status, "application/json",
          json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'};
}

Response not_found(const Request& request) {
  return error_response(
      {Status::not_found, "not_found", fmt::format("there is nothing at {}", request.path)});
}

Response wrong_method(const Request& request, const char* allowed) {
  Response response = error_response({Status::method_not_allowed, "method_not_allowed",
                                      fmt::format("{} takes {}", request.path, allowed)});
  response.allow = allowed;
  return response;
}

Json to_json(const MatchListing& match) {
  return {{"id", match.id},
          {"map", match.map},
          {"rules", match.rules},
          {"state", match.state},
          {"tick", match.tick},
          {"players", match.players},
          {"difficulty", name_of(match.difficulty)},
          {"spectators", match.spectators},
          {"wave", match.wave},
          {"locked", match.locked},
          {"game", match.game},
          {"seats", match.seats}};
}

Response show_matches(const std::vector<MatchListing>& matches) {
  Json list = Json::array();
  for (const MatchListing& match : matches) list.push_back(to_json(match));
  return json_response(Status::ok, {{"matches", std::move(list)}});
}

void show_match(Backend& backend, const Request& request, const Respond& respond) {
  if (request.method != "GET") return respond(wrong_method(request, "GET, HEAD"));
  const std::string id = lower_case(request.path.substr(kMatchPrefix.size()));
  const Problem unknown{Status::not_found, "no_such_match",
                        fmt::format("there is no match {}; it may have ended", quote(id))};
  if (!wire::is_match_id(id)) return respond(error_response(unknown));
  backend.find_match(id, [respond, unknown](const auto& found) {
    if (!found) return respond(error_response(found.error()));
    respond(found->empty() ? error_response(unknown)
                           : json_response(Status::ok, to_json(found->front())));
  });
}

Json to_json(const std::vector<CatalogListing::Item>& items) {
  Json list = Json::array();
  for (const auto& [name, description] : items) {
    list.push_back({{"name", name}, {"description", description}});
  }
  return list;
}

Json to_json(const std::vector<CatalogListing::Map>& maps) {
  Json list = Json::array();
  for (const CatalogListing::Map& map : maps) {
    list.push_back({{"name", map.name}, {"description", map.description}});
    if (!map.default_rules.empty()) list.back()["default_rules"] = map.default_rules;
    if (!map.preview_hash.empty()) list.back()["preview_hash"] = map.preview_hash;
  }
  return list;
}

Response show_catalog(const PlayRoutes& routes, const Request& request) {
  if (request.method != "GET") return wrong_method(request, "GET, HEAD");
  const CatalogListing catalog = routes.backend.catalog_listing();
  Json games = Json::array();
  for (const CatalogListing::Game& game : catalog.games) {
    games.push_back({{"name", game.name},
                     {"description", game.description},
                     {"default_rules", game.default_rules},
                     {"rules", to_json(game.rules)},
                     {"default_map", game.default_map},
                     {"maps", to_json(game.maps)}});
  }
  return json_response(Status::ok, {{"maps", to_json(catalog.games.front().maps)},
                                    {"rules", to_json(catalog.games.front().rules)},
                                    {"default_map", catalog.games.front().default_map},
                                    {"default_rules", catalog.games.front().default_rules},
                                    {"access", routes.access},
                                    {"games", std::move(games)}});
}

Response show_preview(Backend& backend, const Request& request) {
  std::string_view name = std::string_view(request.path).substr(kPreviewPrefix.size());
  if (!name.ends_with(kPreviewSuffix)) return not_found(request);
  name.remove_suffix(kPreviewSuffix.size());
  std::optional<std::string> png = backend.map_preview(percent_decode(name).value_or(""));
  if (!png) return not_found(request);
  if (request.method != "GET") return wrong_method(request, "GET, HEAD");
  return {.content_type = "image/png", .body = std::move(*png)};
}

std::optional<wire::Difficulty> parse_difficulty(const Json& value) {
  for (const wire::Difficulty difficulty : wire::EnumValuesDifficulty()) {
    if (value == name_of(difficulty)) return difficulty;
  }
  return std::nullopt;
}

tl::unexpected<Problem> bad_request(const char* code, std::string message) {
  return tl::unexpected<Problem>({Status::bad_request, code, std::move(message)});
}

tl::expected<void, Problem> read_field(const std::string& key, const Json& value,
                                       CreateMatchRequest& wanted) {
  if (key == "game") {
    if (!value.is_string()) return bad_request("bad_field", "game must be a name");
    wanted.game = value.get<std::string>();
  } else if (key == "map" || key == "rules") {
    if (!value.is_string()) return bad_request("bad_field", key + " must be a name");
    (key == "map" ? wanted.map : wanted.rules) = value.get<std::string>();
  } else if (key == "seed" || key == "enemies") {
    if (!value.is_number_unsigned()) {
      return bad_request("bad_field", key + " must be a whole number, 0 or more");
    }
    (key == "seed" ? wanted.seed : wanted.enemies) = value.get<std::uint64_t>();
  } else if (key == "difficulty") {
    const std::optional<wire::Difficulty> difficulty = parse_difficulty(value);
    if (!difficulty) return bad_request("bad_field", "difficulty must be easy, normal or hard");
    wanted.difficulty = *difficulty;
  } else if (key == "private") {
    if (!value.is_boolean()) return bad_request("bad_field", "private must be true or false");
    wanted.is_private = value.get<bool>();
  } else {
    if (!value.is_string() || value.get<std::string>().size() > wire::kMaxClientKeyBytes) {
      return bad_request("bad_field", fmt::format("client_key must be a text of at most {} bytes",
                                                  wire::kMaxClientKeyBytes));
    }
    wanted.client_key = value.get<std::string>();
  }
  return {};
}

tl::expected<CreateMatchRequest, Problem> parse_match_request(const std::string& body) {
  CreateMatchRequest wanted;
  if (body.find_first_not_of(" \t\r\n") == std::string::npos) return wanted;
  Json json;
  try {
    json = Json::parse(body);
  } catch (const Json::exception& error) {
    const std::string_view what =
        error.what();  // "[json.exception.parse_error.101] parse error..."
    return bad_request("bad_json",
                       fmt::format("the body is not JSON:{}", what.substr(what.find(']') + 1)));
  }
  if (!json.is_object()) return bad_request("bad_json", "the body must be a JSON object");

  for (const auto& [key, value] : json.items()) {
    if (std::ranges::count(kMatchFields, key) == 0) {
      return bad_request("unknown_field", fmt::format("unknown field {:?}; use one of {}", key,
                                                      fmt::join(kMatchFields, ", ")));
    }
    if (value.is_null()) continue;
    if (auto read = read_field(key, value, wanted); !read) return tl::unexpected(read.error());
  }
  return wanted;
}

void create_match(const PlayRoutes& routes, const Request& request, const Respond& respond) {
  auto wanted = parse_match_request(request.body);
  if (!wanted) {
    respond(error_response(wanted.error()));
  } else if (wanted->enemies && (!request.peer.is_load_test || request.peer.is_service)) {
    respond(error_response(
        {Status::forbidden, "load_test_forbidden",
         "enemies is accepted only if the server was started with --allow-load-test, and only with "
         "its load-test token, or on loopback if it has neither public_url nor trusted_proxies"}));
  } else if (!routes.quotas.take_new_match(request.peer, request.received)) {
    respond(error_response({Status::too_many_requests, "too_many_new_matches",
                            "Your network has asked for too many matches. Wait a minute."}));
  } else {
    wanted->peer = request.peer;
    wanted->account = request.account;
    routes.backend.create_match(*wanted, [respond](const auto& match) {
      respond(match ? json_response(Status::created, to_json(*match))
                    : error_response(match.error()));
    });
  }
}

Response serve_file(const FindFile& find_file, const Request& request) {
  if (!request.path.starts_with('/')) return not_found(request);
  const std::string name = request.path == "/" ? "index.html" : request.path.substr(1);
  const std::optional<std::string_view> file = find_file(name);
  if (!file) return not_found(request);
  if (request.method != "GET") return wrong_method(request, "GET, HEAD");
  return {.content_type = std::string(content_type_of(name)), .shared = {*file, nullptr}};
}

Response answer_ops(const OpsRoutes& routes, const Request& request) {
  const std::string& path = request.path;
  if (path != "/metrics" && path != "/healthz" && path != "/readyz") return not_found(request);
  if (request.method != "GET") return wrong_method(request, "GET, HEAD");
  if (path == "/metrics") {
    return {Status::ok, "text/plain; version=0.0.4; charset=utf-8",
            routes.backend.metrics(routes.traffic)};
  }
  if (path == "/readyz" && (routes.stopping || !routes.backend.is_ready())) {
    return error_response(
        {Status::unavailable, "stopping", "the server is shutting down, or has lost its database"});
  }
  return {Status::ok, "text/plain; charset=utf-8", "ok\n"};
}

}  // namespace

Response error_response(const Problem& problem) {
  return json_response(problem.status,
                       {{"error", {{"code", problem.code}, {"message", problem.message}}}});
}

Problem upgrade_required() {
  return {Status::upgrade_required, "upgrade_required",
          "/ws takes WebSocket connections only. A proxy must use HTTP/1.1, and pass on the "
          "Upgrade and Connection headers."};
}

void PlayRoutes::operator()(const Request& request, const Respond& respond) const {
  if (request.path == "/ws") {
    respond(error_response(upgrade_required()));
  } else if (request.path == "/api/catalog") {
    respond(show_catalog(*this, request));
  } else if (request.path.starts_with(kPreviewPrefix)) {
    respond(show_preview(backend, request));
  } else if (request.path.starts_with(kMatchPrefix)) {
    show_match(backend, request, respond);
  } else if (request.path != "/api/matches") {
    respond(serve_file(find_file, request));
  } else if (request.method == "GET") {
    backend.list_matches([respond](const auto& matches) {
      respond(matches ? show_matches(*matches) : error_response(matches.error()));
    });
  } else if (request.method == "POST") {
    create_match(*this, request, respond);
  } else {
    respond(wrong_method(request, "GET, HEAD, POST"));
  }
}

void OpsRoutes::operator()(const Request& request, const Respond& respond) const {
  respond(answer_ops(*this, request));
}

}  // namespace redoubt::net
