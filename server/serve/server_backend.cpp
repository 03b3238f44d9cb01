#include "server/serve/server_backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/cluster/listing_writer.hpp"
#include "server/match/actions.hpp"
#include "server/net/host_name.hpp"
#include "server/serve/outbox_link.hpp"
#include "server/serve/traffic_readings.hpp"
#include "shared/core/hash.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::serve {
namespace {

using cluster::to_listing;

std::string game_of(const net::JoinRequest& request) {
  return request.game.empty() ? std::string(game::kDefaultGame) : request.game;
}

std::string preview_hash(const std::string& png) {
  return png.empty() ? "" : fmt::format("{:016x}", hash_bytes(std::as_bytes(std::span(png))));
}

void count(telemetry::Metrics& metrics, const host::Denial& denial) {
  using enum host::Denial::Reason;
  if (denial.reason == server_full) metrics.record_limit_hit(telemetry::LobbyLimit::matches);
  if (denial.reason == too_many_matches) {
    metrics.record_limit_hit(telemetry::LobbyLimit::matches_per_address);
  }
}

class RoomClient final : public net::ClientHandle {
 public:
  RoomClient(host::Lobby& lobby, telemetry::Metrics& metrics, std::shared_ptr<match::Room> room,
             match::ClientId id, const net::JoinRequest& who, std::shared_ptr<net::Outbox> outbox)
      : lobby_(lobby),
        metrics_(metrics),
        room_(std::move(room)),
        game_(*lobby.catalog().games().find(room_->config().game).value()),
        outbox_(std::move(outbox)),
        id_(id),
        opener_(opener_of(who.peer)),
        label_(fmt::format("{} at {}", quote(who.name), who.peer.address)) {
    log::info(log::MatchId{room_->config().id}, "{} joined{}", label_,
              room_->has_seat(id_) ? "" : " to watch");
  }

  ~RoomClient() override {
    room_->leave(id_);
    log::info(log::MatchId{room_->config().id}, "{} left", label_);
  }

  [[nodiscard]] std::string_view match_id() const override { return room_->config().id; }
  [[nodiscard]] bool has_seat() const override { return room_->has_seat(id_); }

  void set_view(const wire::View& view) override {
    room_->set_view(id_,
                    {{view.min_x(), view.min_z()}, {view.max_x(), view.max_z()}, view.overview()});
  }

  void preview(std::span<const std::uint8_t> message) override {
    room_->preview(id_, {message.begin(), message.end()});
  }

  void inspect(bool on) override { room_->inspect(id_, on); }

  void input(const wire::Input& input) override {
    if (std::optional<match::StampedInput> stamped = match::input_of(input, game_)) {
      room_->input(id_, std::move(*stamped));
    } else {
      outbox_->dismiss(wire::Farewell::Malformed,
                       fmt::format("That is no input of the game {}.", quote(game_.name())));
    }
  }

  bool command(const wire::Command& command) override {
    if (command.action_type() == wire::Action::Rematch && has_seat()) {
      if (const auto denial = lobby_.rematch(*room_, opener_)) count(metrics_, *denial);
    }
    const std::optional<match::Action> action = match::action_of(command, game_);
    if (action) return room_->post(id_, command.sequence(), *action, Clock::now());
    outbox_->dismiss(wire::Farewell::Malformed,
                     fmt::format("That is no command of the game {}.", quote(game_.name())));
    return true;
  }

 private:
  host::Lobby& lobby_;
  telemetry::Metrics& metrics_;
  std::shared_ptr<match::Room> room_;
  const game::GameType& game_;
  std::shared_ptr<net::Outbox> outbox_;
  match::ClientId id_;
  std::string opener_;
  std::string label_;
};

net::Problem to_problem(const host::Denial& denial) {
  using enum host::Denial::Reason;
  switch (denial.reason) {
    case unknown_game:
      return {net::Status::bad_request, "unknown_game", denial.message};
    case unknown_map:
      return {net::Status::bad_request, "unknown_map", denial.message};
    case unknown_rules:
      return {net::Status::bad_request, "unknown_rules", denial.message};
    case too_many_enemies:
      return {net::Status::bad_request, "too_many_enemies", denial.message};
    case unplayable:
      return {net::Status::bad_request, "unplayable", denial.message};
    case server_full:
      return {net::Status::unavailable, "server_full", denial.message};
    case too_many_matches:
      return {net::Status::too_many_requests, "too_many_matches", denial.message};
    case draining:
      return {net::Status::unavailable, "draining", denial.message};
    case bad_map:
      break;
  }
  return {net::Status::internal_error, "bad_map", denial.message};
}

}  // namespace

std::string opener_of(const net::Peer& peer) {
  return peer.is_load_test || peer.is_service ? "" : peer.network;
}

std::string InviteSites::for_peer(const net::Peer& peer) const {
  if (!public_url.empty()) return public_url;
  std::string used =
      peer.page.empty() ? peer.scheme + "://" + peer.host + peer.prefix + "/" : peer.page;
  if (lan_url.empty() || !peer.direct_loopback) return used;
  // A proxy on this machine that adds no header also looks local, but has a name and a port of its
  // own.
  const WebUrl url = parse_web_url(used).value_or(WebUrl{});
  const bool is_local = net::is_loopback_host(url.authority.text()) ||
                        url.port() == parse_web_url(lan_url).value_or(WebUrl{}).port();
  return is_local ? lan_url : used;
}

ServerBackend::ServerBackend(host::Host& host, telemetry::Metrics& metrics, BackendOptions options)
    : host_(host), lobby_(host.lobby()), metrics_(metrics), options_(std::move(options)) {}

std::unique_ptr<net::ClientHandle> ServerBackend::admit(
    const net::JoinRequest& request, const std::shared_ptr<net::Outbox>& outbox) {
  match::Client client = client_of(request);
  client.link = std::make_shared<OutboxLink>(outbox, metrics_.commands());
  std::shared_ptr<match::Room> room = find_room(request, client);
  if (!room) return nullptr;
  if (const auto reason = ban_on_seat(*room, client.token)) {
    outbox->dismiss(wire::Farewell::Banned, *reason);
    return nullptr;
  }
  const std::optional<match::ClientId> id = room->enter(std::move(client));
  if (!id) return nullptr;
  return std::make_unique<RoomClient>(lobby_, metrics_, std::move(room), *id, request, outbox);
}

void ServerBackend::create_match(const net::CreateMatchRequest& order, Created created) {
  if (options_.daily == nullptr || !host::is_daily(order.map.value_or(""))) {
    return open_match(order, std::move(created));
  }
  options_.daily->when_ready([this, order, created = std::move(created)](const auto& today) {
    today ? open_match(order, created) : created(tl::unexpected(today.error()));
  });
}

void ServerBackend::open_match(const net::CreateMatchRequest& order, Created created) {
  const store::Identity host{
      .key_digest = order.client_key.empty() ? "" : digest_of(order.client_key),
      .account = order.account,
      .network = order.peer.network};
  lobby_.open(
      {order.map, order.rules, order.seed, order.enemies,
       static_cast<game::Difficulty>(order.difficulty), order.is_private, opener_of(order.peer),
       /*id=*/"", host, order.game.value_or(std::string(game::kDefaultGame)), order.open_elsewhere},
      [&metrics = metrics_, created = std::move(created)](const auto& match) {
        if (!match) count(metrics, match.error());
        created(match.map(to_listing).map_error(to_problem));
      });
}

void ServerBackend::list_matches(Listed listed) {
  std::vector<net::MatchListing> listings;
  for (const match::Summary& match : lobby_.summaries()) {
    if (!match.config.is_private) listings.push_back(to_listing(match));
  }
  listed(listings);
}

void ServerBackend::find_match(const std::string& id, Listed listed) {
  if (lobby_.is_expected(id)) {
    listed(tl::unexpected<net::Problem>(
        {net::Status::unavailable, "recovering", "that match is being resumed"}));
    return;
  }
  const std::shared_ptr<match::Room> room = lobby_.find(id);
  listed(room ? std::vector{to_listing(room->summary())} : std::vector<net::MatchListing>{});
}

net::CatalogListing ServerBackend::catalog_listing() {
  const std::shared_ptr<const host::Offer> offer = lobby_.catalog().offer();
  net::CatalogListing listing;
  for (const game::GameType* game : lobby_.catalog().games().all()) {
    net::CatalogListing::Game entry{{std::string(game->name()), std::string(game->description())}};
    entry.default_rules = lobby_.default_rules(*game);
    for (const std::string& name : offer->rules_names(*game)) {
      entry.rules.push_back({name, offer->find_rules(*game, name)->description});
    }
    entry.default_map = lobby_.default_map(*game);
    for (const std::string& name : offer->map_names(*game)) {
      const host::OfferedMap& map = *offer->maps.at(name);
      entry.maps.push_back({name, map.card().description, offer->rules_of(map, *game),
                            preview_hash(map.card().preview_png)});
    }
    const bool is_default = game->name() == game::kDefaultGame;
    listing.games.insert(is_default ? listing.games.begin() : listing.games.end(),
                         std::move(entry));
  }
  return listing;
}

std::optional<std::string> ServerBackend::map_preview(const std::string& name) {
  const auto map = lobby_.catalog().offer()->find_map(name);
  if (!map || map->card().preview_png.empty()) return std::nullopt;
  return map->card().preview_png;
}

std::string ServerBackend::metrics(const net::Traffic& traffic) {
  telemetry::Readings readings = readings_of(traffic);
  for (const match::Summary& match : lobby_.summaries()) {
    ++readings.matches;
    ++readings.matches_by_game[match.config.game];
    readings.enemies += match.status.gauges.enemies;
    readings.bodies += match.status.gauges.bodies;
    readings.structures += match.status.gauges.structures;
  }
  const host::StorageHealth storage = host_.storage_health();
  readings.journal_failing_matches = storage.journals.failing_matches;
  readings.journal_write_errors = storage.journals.write_errors;
  readings.journal_lag_s = std::chrono::duration<double>(storage.journals.lag).count();
  readings.journal_syncs = storage.journals.commits;
  readings.recoveries = {storage.recovered_exactly, storage.reapplied,
                         storage.recovered_with_losses, storage.set_aside};
  readings.failed_matches = storage.failed_matches;
  readings.draining = lobby_.is_draining();
  if (options_.add_readings) options_.add_readings(readings);
  add_readings(traffic, readings);
  return metrics_.scrape(readings);
}

bool ServerBackend::has_match_for(const net::JoinRequest& request) {
  return !lobby_.is_draining() && lobby_.best_match(client_of(request), game_of(request));
}

match::Client ServerBackend::client_of(const net::JoinRequest& request) const {
  return {.name = request.name,
          .spectator = request.spectator,
          .site_url = options_.sites.for_peer(request.peer),
          .colour = request.colour,
          .token = request.spectator ? "" : request.token,
          .network = request.peer.network,
          .account = request.account,
          .client_key = request.client_key,
          .name_is_fixed = request.name_is_fixed};
}

// A ban revokes seat tokens, except in matches that were still being recovered at the time.
std::optional<std::string> ServerBackend::ban_on_seat(const match::Room& room,
                                                      const std::string& token) const {
  if (token.empty() || !options_.banned) return std::nullopt;
  const std::vector<match::Participant> all = room.roster().participants;
  const auto holder = std::ranges::find(all, digest_of(token), &match::Participant::token_digest);
  if (holder == all.end() || holder->account.empty()) return std::nullopt;
  return options_.banned("", holder->account);
}

std::shared_ptr<match::Room> ServerBackend::find_room(const net::JoinRequest& request,
                                                      const match::Client& client) {
  using enum wire::Farewell;
  const auto turn_away = [&](wire::Farewell reason, std::string_view why) {
    client.link->dismiss(reason, why);
    return nullptr;
  };
  if (lobby_.is_held()) return turn_away(Recovering, match::kDatabaseIsAway);
  if (!request.match_id.empty()) {
    const std::string id = lower_case(trim(request.match_id));
    if (lobby_.is_expected(id)) return turn_away(Recovering, "That match is being resumed.");
    if (std::shared_ptr<match::Room> room = lobby_.find(id)) return room;
    return turn_away(NoSuchMatch, fmt::format("There is no match {} here. It may have ended.",
                                              quote(request.match_id)));
  }
  if (!client.token.empty()) return turn_away(BadToken, "A token needs the id of its match.");

  if (request.peer.relayed == net::Peer::Relayed::to_join && !has_match_for(request)) {
    return turn_away(NoSuchMatch, "No match here has room.");
  }
  const auto room = lobby_.quick_play(client, opener_of(request.peer), game_of(request));
  if (room) return *room;
  count(metrics_, room.error());
  if (room.error().reason == host::Denial::Reason::draining) {
    return turn_away(ShuttingDown, "The server is about to restart, and takes no new players.");
  }
  const bool own_fault = room.error().reason == host::Denial::Reason::too_many_matches;
  const bool is_unknown = room.error().reason == host::Denial::Reason::unknown_game;
  return turn_away(is_unknown ? UnknownGame : (own_fault ? TooMany : ServerFull),
                   fmt::format("No match can be opened: {}.", room.error().message));
}

}  // namespace redoubt::serve
