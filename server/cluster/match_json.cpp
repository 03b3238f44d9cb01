#include "server/cluster/match_json.hpp"

#include <nlohmann/json.hpp>

#include "server/net/routes.hpp"
#include "shared/core/guarded.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace redoubt::net {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MatchListing, id, map, rules, state, tick, players,
                                                difficulty, spectators, wave, locked, game, seats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CreateMatchRequest, map, rules, seed, enemies,
                                                difficulty, is_private, account, client_key, game,
                                                open_elsewhere)

}  // namespace redoubt::net

namespace redoubt::cluster {
namespace {

std::string text_of(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class T>
Result<T> parse_as(std::string_view text) {
  return guarded([&]() -> Result<T> { return nlohmann::json::parse(text).get<T>(); });
}

}  // namespace

std::string listing_text(const net::MatchListing& match) { return text_of(match); }

Result<net::MatchListing> read_listing(std::string_view text) {
  return parse_as<net::MatchListing>(text);
}

std::string order_text(const net::CreateMatchRequest& order) { return text_of(order); }

Result<net::CreateMatchRequest> read_order(std::string_view text) {
  return parse_as<net::CreateMatchRequest>(text);
}

net::Response to_response(const Opened& opened) {
  if (!opened) return net::error_response(opened.error());
  return {net::Status::created, "application/json", listing_text(*opened)};
}

Result<Opened> read_response(const net::Response& response) {
  if (response.status == net::Status::created) {
    return read_listing(response.body).map([](const net::MatchListing& match) {
      return Opened(match);
    });
  }
  return guarded([&] {
    const nlohmann::json error = nlohmann::json::parse(response.body).at("error");
    const net::Problem problem{response.status, error.at("code"), error.at("message")};
    return Result<Opened>(tl::in_place, tl::unexpect, problem);
  });
}

}  // namespace redoubt::cluster
