#include "server/app/front_desk.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "server/app/traffic_readings.hpp"
#include "server/match/actions.hpp"
#include "server/match/on_the_wire.hpp"
#include "shared/core/text.hpp"

namespace redoubt::app {
namespace {

class OutboxLink final : public match::Link {
 public:
  explicit OutboxLink(std::shared_ptr<net::Outbox> outbox) : outbox_(std::move(outbox)) {}

  void send(match::SharedMessage message) override { outbox_->send(std::move(message)); }
  [[nodiscard]] bool congested() const override { return outbox_->congested(); }
  void dismiss(wire::Farewell reason, std::string_view why) override {
    outbox_->dismiss(reason, why);
  }

 private:
  std::shared_ptr<net::Outbox> outbox_;
};

class RoomGuest final : public net::Guest {
 public:
  RoomGuest(match::Lobby& lobby, std::shared_ptr<match::Room> room, match::VisitorId id,
            const net::Introduction& who)
      : lobby_(lobby),
        room_(std::move(room)),
        id_(id),
        spectator_(who.spectator),
        label_(fmt::format("{} at {}", quote(who.name), who.peer.address)) {
    spdlog::info("match {}: {} joined{}", room_->plan().id, label_,
                 who.spectator ? " to watch" : "");
  }

  ~RoomGuest() override {
    room_->leave(id_);
    spdlog::info("match {}: {} left", room_->plan().id, label_);
  }

  void look(const wire::View& view) override {
    room_->look(id_, {{view.min_x(), view.min_z()}, {view.max_x(), view.max_z()}});
  }

  void preview(std::uint32_t sequence, const wire::Build& build) override {
    room_->preview(id_, {sequence, match::build_of(build)});
  }

  void inspect(bool on) override { room_->inspect(id_, on); }

  bool command(const wire::Command& command) override {
    if (command.action_type() == wire::Action::Rematch && !spectator_) lobby_.rematch(*room_);
    return room_->post(id_, command.sequence(), match::action_of(command));
  }

 private:
  match::Lobby& lobby_;
  std::shared_ptr<match::Room> room_;
  match::VisitorId id_;
  bool spectator_;
  std::string label_;
};

net::MatchListing to_listing(const match::Summary& match) {
  return {match.plan.id,
          match.plan.map,
          match.plan.rules,
          std::string(name_of(match.standing.stage)),
          match.standing.tick,
          match.players,
          match::on_the_wire(match.plan.difficulty),
          match.spectators,
          match.standing.wave};
}

net::Problem to_problem(const match::Denial& denial) {
  using enum match::Denial::Reason;
  switch (denial.reason) {
    case unknown_map:
      return {net::Status::bad_request, "unknown_map", denial.message};
    case unknown_rules:
      return {net::Status::bad_request, "unknown_rules", denial.message};
    case too_many_enemies:
      return {net::Status::bad_request, "too_many_enemies", denial.message};
    case server_full:
      return {net::Status::unavailable, "server_full", denial.message};
    case bad_map:
      break;
  }
  return {net::Status::internal_error, "bad_map", denial.message};
}

}  // namespace

std::string InviteSites::for_peer(const net::Peer& peer) const {
  if (!public_url.empty()) return public_url;
  if (!lan_url.empty() && peer.direct_loopback) return lan_url;
  return peer.scheme + "://" + peer.host + "/";
}

FrontDesk::FrontDesk(match::Lobby& lobby, telemetry::Metrics& metrics, InviteSites sites)
    : lobby_(lobby), metrics_(metrics), sites_(std::move(sites)) {}

std::unique_ptr<net::Guest> FrontDesk::admit(const net::Introduction& introduction,
                                             const std::shared_ptr<net::Outbox>& outbox) {
  const auto& [match_id, name, spectator, peer, colour, token, account] = introduction;
  std::shared_ptr<match::Room> room = match_id.empty() ? lobby_.quick_play(spectator, name)
                                                       : lobby_.find(lower_case(trim(match_id)));
  if (!room && match_id.empty()) {
    outbox->dismiss(wire::Farewell::ServerFull, "The server has no room for another match.");
  } else if (!room) {
    outbox->dismiss(wire::Farewell::NoSuchMatch,
                    fmt::format("There is no match {} here. It may have ended.", quote(match_id)));
  } else if (const auto id = room->enter({std::make_shared<OutboxLink>(outbox), name, spectator,
                                          sites_.for_peer(peer), colour})) {
    return std::make_unique<RoomGuest>(lobby_, std::move(room), *id, introduction);
  }
  return nullptr;
}

void FrontDesk::create_match(const net::MatchOrder& order, Created created) {
  lobby_.open({order.map, order.rules, order.seed, order.enemies,
               static_cast<game::Difficulty>(order.difficulty), order.is_private},
              [created = std::move(created)](const auto& match) {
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
  const match::Catalog& catalog = lobby_.catalog();
  net::Offer offer{.default_map = lobby_.options().map, .default_rules = lobby_.options().rules};
  for (const std::string& name : catalog.map_names()) {
    offer.maps.push_back({name, catalog.card(name).description});
  }
  for (const std::string& name : catalog.rules_names()) {
    offer.rules.push_back({name, catalog.rules(name)->description});
  }
  return offer;
}

std::optional<std::string> FrontDesk::map_preview(const std::string& name) {
  const match::Catalog& catalog = lobby_.catalog();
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
  return metrics_.scrape(readings);
}

}  // namespace redoubt::app
