#include "server/serve/server_backend.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "server/serve/traffic_readings.hpp"
#include "server/match/actions.hpp"
#include "server/games/defense/wire/to_wire.hpp"
#include "server/net/host_name.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::serve {
namespace {

class OutboxLink final : public match::Link {
 public:
  explicit OutboxLink(std::shared_ptr<net::Outbox> outbox) : outbox_(std::move(outbox)) {}

  void send(stream::SharedMessage message) override { outbox_->send(std::move(message)); }
  void send_split(const stream::SplitMessage& message) override {
    outbox_->send(message.head, message.tail);
  }
  [[nodiscard]] bool congested() const override { return outbox_->congested(); }
  void dismiss(wire::Farewell reason, std::string_view why) override {
    outbox_->dismiss(reason, why);
  }
  [[nodiscard]] std::optional<std::chrono::microseconds> round_trip() const override {
    return outbox_->round_trip();
  }

 private:
  std::shared_ptr<net::Outbox> outbox_;
};

// The network that a new match counts against.
std::string opener_of(const net::Peer& peer) { return peer.tests_load ? "" : peer.network; }

void count(telemetry::Metrics& metrics, const host::Denial& denial) {
  using enum host::Denial::Reason;
  if (denial.reason == server_full) metrics.record_limit_hit(telemetry::LobbyLimit::matches);
  if (denial.reason == too_many_matches) {
    metrics.record_limit_hit(telemetry::LobbyLimit::matches_per_address);
  }
}

class RoomGuest final : public net::Guest {
 public:
  RoomGuest(host::Lobby& lobby, telemetry::Metrics& metrics, std::shared_ptr<match::Room> room,
            match::VisitorId id, const net::Introduction& who)
      : lobby_(lobby),
        metrics_(metrics),
        room_(std::move(room)),
        id_(id),
        opener_(opener_of(who.peer)),
        label_(fmt::format("{} at {}", quote(who.name), who.peer.address)) {
    spdlog::info("match {}: {} joined{}", room_->plan().id, label_,
                 room_->has_seat(id_) ? "" : " to watch");
  }

  ~RoomGuest() override {
    room_->leave(id_);
    spdlog::info("match {}: {} left", room_->plan().id, label_);
  }

  [[nodiscard]] bool has_seat() const override { return room_->has_seat(id_); }

  void look(const wire::View& view) override {
    room_->look(id_, {{view.min_x(), view.min_z()}, {view.max_x(), view.max_z()}, view.overview()});
  }

  void preview(const wire::Preview& preview) override {
    room_->preview(id_, {preview.sequence(), match::builds_of(preview)});
  }

  void inspect(bool on) override { room_->inspect(id_, on); }

  bool command(const wire::Command& command) override {
    if (command.action_type() == wire::Action::Rematch && has_seat()) {
      if (const auto denial = lobby_.rematch(*room_, opener_)) count(metrics_, *denial);
    }
    return room_->post(id_, command.sequence(), match::action_of(command));
  }

 private:
  host::Lobby& lobby_;
  telemetry::Metrics& metrics_;
  std::shared_ptr<match::Room> room_;
  match::VisitorId id_;
  std::string opener_;
  std::string label_;
};

net::MatchListing to_listing(const match::Summary& match) {
  return {match.plan.id,
          match.plan.map,
          match.plan.rules,
          std::string(name_of(match.standing.stage)),
          match.standing.tick,
          match.players,
          defense::on_the_wire(match.plan.difficulty),
          match.spectators,
          match.standing.wave,
          match.locked};
}

net::Problem to_problem(const host::Denial& denial) {
  using enum host::Denial::Reason;
  switch (denial.reason) {
    case unknown_map:
      return {net::Status::bad_request, "unknown_map", denial.message};
    case unknown_rules:
      return {net::Status::bad_request, "unknown_rules", denial.message};
    case too_many_enemies:
      return {net::Status::bad_request, "too_many_enemies", denial.message};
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

FrontDesk::FrontDesk(host::Host& host, telemetry::Metrics& metrics, DeskOptions options)
    : host_(host), lobby_(host.lobby()), metrics_(metrics), options_(std::move(options)) {}

std::unique_ptr<net::Guest> FrontDesk::admit(const net::Introduction& introduction,
                                             const std::shared_ptr<net::Outbox>& outbox) {
  match::Visitor visitor{.link = std::make_shared<OutboxLink>(outbox),
                         .name = introduction.name,
                         .spectator = introduction.spectator,
                         .site_url = options_.sites.for_peer(introduction.peer),
                         .colour = introduction.colour,
                         .token = introduction.spectator ? "" : introduction.token,
                         .network = introduction.peer.network,
                         .account = introduction.account,
                         .client_key = introduction.client_key,
                         .name_is_fixed = introduction.name_is_fixed};
  std::shared_ptr<match::Room> room = find_room(introduction, visitor);
  if (!room) return nullptr;
  if (const auto reason = ban_on_seat(*room, visitor.token)) {
    outbox->dismiss(wire::Farewell::Banned, *reason);
    return nullptr;
  }
  const std::optional<match::VisitorId> id = room->enter(std::move(visitor));
  if (!id) return nullptr;
  return std::make_unique<RoomGuest>(lobby_, metrics_, std::move(room), *id, introduction);
}

void FrontDesk::create_match(const net::MatchOrder& order, Created created) {
  const store::Identity host{
      .key_digest = order.client_key.empty() ? "" : digest_of(order.client_key),
      .account = order.account,
      .network = order.peer.network};
  lobby_.open(
      {order.map, order.rules, order.seed, order.enemies,
       static_cast<defense::Difficulty>(order.difficulty), order.is_private, opener_of(order.peer),
       /*id=*/"", host},
      [&metrics = metrics_, created = std::move(created)](const auto& match) {
        if (!match) count(metrics, match.error());
        created(match.map(to_listing).map_error(to_problem));
      });
}

std::vector<net::MatchListing> FrontDesk::matches() {
  std::vector<net::MatchListing> listings;
  for (const match::Summary& match : lobby_.summaries()) {
    if (!match.plan.is_private) listings.push_back(to_listing(match));
  }
  return listings;
}

net::Offer FrontDesk::offer() {
  const host::Catalog& catalog = lobby_.catalog();
  net::Offer offer{.default_map = lobby_.options().map, .default_rules = lobby_.options().rules};
  for (const std::string& name : catalog.map_names()) {
    offer.maps.push_back({name, catalog.card(name).description});
  }
  for (const std::string& name : catalog.rules_names()) {
    offer.rules.push_back({name, catalog.rules(name)->description});
  }
  return offer;
}

std::optional<std::string_view> FrontDesk::map_preview(const std::string& name) {
  const host::Catalog& catalog = lobby_.catalog();
  if (!catalog.has_map(name) || catalog.card(name).preview_png.empty()) return std::nullopt;
  return catalog.card(name).preview_png;
}

std::string FrontDesk::metrics(const net::Traffic& traffic) {
  telemetry::Readings readings = readings_of(traffic);
  for (const match::Summary& match : lobby_.summaries()) {
    ++readings.matches;
    readings.enemies += match.standing.census.enemies;
    readings.bodies += match.standing.census.bodies;
    readings.structures += match.standing.census.structures;
  }
  const host::StorageHealth storage = host_.storage_health();
  readings.journal_failing_matches = storage.journals.failing_matches;
  readings.journal_write_errors = storage.journals.write_errors;
  readings.journal_lag_s = std::chrono::duration<double>(storage.journals.lag).count();
  readings.recoveries = {storage.recovered_exactly, storage.reapplied,
                         storage.recovered_with_losses, storage.set_aside};
  readings.failed_matches = storage.failed_matches;
  readings.draining = lobby_.is_draining();
  if (options_.add_readings) options_.add_readings(readings);
  return metrics_.scrape(readings);
}

// A ban voids its seats' tokens, but not in a match that was still being recovered at the time.
std::optional<std::string> FrontDesk::ban_on_seat(const match::Room& room,
                                                  const std::string& token) const {
  if (token.empty() || !options_.banned) return std::nullopt;
  const std::vector<match::Participant> all = room.roster().participants;
  const auto holder = std::ranges::find(all, digest_of(token), &match::Participant::token_digest);
  if (holder == all.end() || holder->account.empty()) return std::nullopt;
  return options_.banned("", holder->account);
}

std::shared_ptr<match::Room> FrontDesk::find_room(const net::Introduction& introduction,
                                                  const match::Visitor& visitor) {
  using enum wire::Farewell;
  const auto turn_away = [&](wire::Farewell reason, std::string_view why) {
    visitor.link->dismiss(reason, why);
    return nullptr;
  };
  if (!introduction.match_id.empty()) {
    const std::string id = lower_case(trim(introduction.match_id));
    if (lobby_.is_expected(id)) return turn_away(Recovering, "That match is being resumed.");
    if (std::shared_ptr<match::Room> room = lobby_.find(id)) return room;
    return turn_away(NoSuchMatch, fmt::format("There is no match {} here. It may have ended.",
                                              quote(introduction.match_id)));
  }
  if (!visitor.token.empty()) return turn_away(BadToken, "A token needs the id of its match.");

  const auto room = lobby_.quick_play(visitor, opener_of(introduction.peer));
  if (room) return *room;
  count(metrics_, room.error());
  if (room.error().reason == host::Denial::Reason::draining) {
    return turn_away(ShuttingDown, "The server is about to restart, and takes no new players.");
  }
  const bool own_fault = room.error().reason == host::Denial::Reason::too_many_matches;
  return turn_away(own_fault ? TooMany : ServerFull,
                   fmt::format("No match can be opened: {}.", room.error().message));
}

}  // namespace redoubt::serve
