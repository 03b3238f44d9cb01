#include "server/fleet/adapter.hpp"

#include <memory>
#include <utility>

#include "shared/platform/log.hpp"

namespace redoubt::fleet {
namespace {

using match::MatchState;

// The lobby reuses a finished match's slot only once everyone has left.
bool takes_a_room(const match::Summary& match) {
  return match.status.state != MatchState::ended || match.players + match.spectators > 0;
}

bool must_tick(const match::Summary& match) {
  const MatchState state = match.status.state;
  return state == MatchState::running || (state == MatchState::lobby && match.players > 0);
}

}  // namespace

FleetAdapter::FleetAdapter(host::Lobby& lobby, Clock::duration patience)
    : lobby_(lobby), patience_(patience) {}

Occupancy FleetAdapter::sync(const Instructions& instructions, Clock::time_point now) {
  Occupancy occupancy;
  for (const host::MatchRequest& order : instructions.orders) serve(order, occupancy);
  if (instructions.retire && !lobby_.is_draining()) {
    log::info("agones: retired by the fleet; stopping once the last match is over or has moved");
    lobby_.drain();
  }
  occupancy.is_closing = lobby_.is_draining();
  occupancy.is_held = lobby_.is_held();
  occupancy.rooms = static_cast<std::int64_t>(lobby_.expected_count());

  std::map<std::string, Watch> watches;
  for (const std::shared_ptr<match::Room>& room : lobby_.rooms()) {
    const match::Summary summary = room->summary();
    const auto [known, is_new] = watches_.try_emplace(summary.config.id, Watch{now, now});
    if (is_new) ++occupancy.claims;
    if (!inspect(*room, summary, known->second, now)) continue;
    if (takes_a_room(summary)) ++occupancy.rooms;
    if (known->second.is_stalled) occupancy.is_ticking = false;
    watches.insert(watches_.extract(known));
  }
  watches_ = std::move(watches);
  return occupancy;
}

void FleetAdapter::serve(const host::MatchRequest& order, Occupancy& occupancy) {
  // The lobby may call back later on another thread, but not if it returns no room.
  const auto refusal = std::make_shared<std::string>(
      lobby_.is_held() ? "the server cannot reach the database" : "a match has this id already");
  const auto note = [refusal](const auto& match) {
    if (!match) *refusal = match.error().message;
  };
  const bool is_taken = lobby_.is_expected(order.id) || lobby_.find(order.id);
  const bool is_open = !is_taken && !lobby_.is_held() && lobby_.open(order, note);
  occupancy.refusals.push_back(is_open ? "" : *refusal);
  if (!is_open) ++occupancy.claims;
}

bool FleetAdapter::inspect(match::Room& room, const match::Summary& summary, Watch& watch,
                           Clock::time_point now) const {
  // Without the lease, nobody can join and nothing ticks. A new pod would not help.
  if (lobby_.is_held()) watch.opened = watch.advanced = now;
  if (!summary.was_joined && now - watch.opened >= patience_ && room.close_if_empty()) {
    log::info(log::MatchId{summary.config.id}, "closed, as nobody joined it");
    return false;
  }

  const Tick tick = summary.status.tick;
  if (std::exchange(watch.tick, tick) != tick || !must_tick(summary)) watch.advanced = now;
  const bool is_stalled = now - watch.advanced > (tick == 0 ? kLongestSetUp : kLongestTick);
  if (is_stalled && !watch.is_stalled) {
    log::error(log::MatchId{summary.config.id},
               "stuck at tick {}; Agones is sent no health until it goes on", tick);
  }
  watch.is_stalled = is_stalled;
  return true;
}

}  // namespace redoubt::fleet
