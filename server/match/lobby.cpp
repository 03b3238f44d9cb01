#include "server/match/lobby.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace redoubt::match {

Lobby::Lobby(const Catalog& catalog, LobbyOptions options, Commission commission)
    : catalog_(catalog), options_(std::move(options)), commission_(std::move(commission)) {}

std::shared_ptr<Room> Lobby::open(const MatchRequest& request, Opened opened) {
  tl::expected<Plan, Denial> plan = plan_for(request);
  if (!plan) {
    opened(tl::make_unexpected(plan.error()));
    return nullptr;
  }
  auto room = std::make_shared<Room>(std::move(*plan));
  rooms_.push_back(room);
  commission_(room, std::move(opened));
  return room;
}

std::shared_ptr<Room> Lobby::find(const std::string& id) {
  for (const std::shared_ptr<Room>& room : open_rooms()) {
    if (room->plan().id == id) return room;
  }
  return nullptr;
}

std::shared_ptr<Room> Lobby::quick_play(bool spectator, const std::string& name) {
  std::shared_ptr<Room> best;
  std::tuple best_appeal{false, false};
  for (const std::shared_ptr<Room>& room : open_rooms()) {
    if (room->plan().is_private || room->bars(name)) continue;
    const Summary summary = room->summary();
    const Stage stage = summary.standing.stage;
    if (stage == Stage::ended || (!spectator && summary.players == game::kMaxPlayers)) continue;
    // Company counts most, then being there from the start, then being new.
    const std::tuple appeal{summary.players > 0, stage == Stage::lobby};
    if (appeal >= best_appeal) std::tie(best, best_appeal) = std::tie(room, appeal);
  }
  return best ? best : open({}, [](const auto&) {});
}

void Lobby::rematch(Room& room) {
  if (room.summary().standing.stage != Stage::ended || find(room.rematch_id())) return;
  const Plan& plan = room.plan();
  const std::shared_ptr<Room> next = open({.map = plan.map,
                                           .rules = plan.rules,
                                           .difficulty = plan.difficulty,
                                           .is_private = plan.is_private},
                                          [](const auto&) {});
  room.name_rematch(next ? next->plan().id : "");
}

std::vector<Summary> Lobby::summaries() {
  std::vector<Summary> all;
  for (const std::shared_ptr<Room>& room : open_rooms()) all.push_back(room->summary());
  return all;
}

const std::vector<std::shared_ptr<Room>>& Lobby::open_rooms() {
  std::erase_if(rooms_, [](const std::shared_ptr<Room>& room) { return room->is_closed(); });
  return rooms_;
}

tl::expected<Plan, Denial> Lobby::plan_for(const MatchRequest& request) {
  using enum Denial::Reason;
  const auto deny = [](Denial::Reason reason, std::string message) {
    return tl::make_unexpected(Denial{reason, std::move(message)});
  };

  Plan plan{make_id(), request.map.value_or(options_.map), request.rules.value_or(options_.rules),
            request.seed ? *request.seed : entropy_()};
  plan.difficulty = request.difficulty;
  plan.is_private = request.is_private;
  if (!catalog_.has_map(plan.map)) {
    return deny(unknown_map, fmt::format("no map is named {:?}; this server has {}", plan.map,
                                         fmt::join(catalog_.map_names(), ", ")));
  }
  if (!catalog_.rules(plan.rules)) {
    return deny(unknown_rules, fmt::format("no rules are named {:?}; this server has {}",
                                           plan.rules, fmt::join(catalog_.rules_names(), ", ")));
  }
  if (request.enemies > game::kMaxEnemies) {
    return deny(too_many_enemies, fmt::format("enemies may be {} at most", game::kMaxEnemies));
  }
  if (request.enemies) plan.enemies = static_cast<std::uint32_t>(*request.enemies);

  if (!make_room()) {
    return deny(server_full,
                fmt::format("the server has its limit of {} matches", options_.max_matches));
  }
  std::uint64_t enemies = plan.enemies.value_or(0);
  for (const std::shared_ptr<Room>& room : rooms_) enemies += room->plan().enemies.value_or(0);
  if (enemies > kMaxEnemiesInAll) {
    return deny(server_full,
                fmt::format("all matches together may hold {} enemies", kMaxEnemiesInAll));
  }
  return plan;
}

// At the limit, the oldest match that has ended and been left gives way.
bool Lobby::make_room() {
  if (open_rooms().size() < options_.max_matches) return true;
  return std::ranges::any_of(rooms_, [](const std::shared_ptr<Room>& room) {
    return room->summary().standing.stage == Stage::ended && room->close_if_empty();
  });
}

// Sixty random bits, in letters and digits that are not mistaken for each other when read out.
std::string Lobby::make_id() {
  constexpr std::string_view kAlphabet = "23456789abcdefghijkmnpqrstuvwxyz";
  std::string id(12, ' ');
  for (char& letter : id) letter = kAlphabet[entropy_() % kAlphabet.size()];
  return id;
}

}  // namespace redoubt::match
