#include "server/replay/json.hpp"

#include "shared/core/text.hpp"

namespace redoubt::replay {
namespace {

using Json = nlohmann::ordered_json;

const char* result_of(const Summary& summary, bool recording) {
  if (summary.outcome == Outcome::won) return "won";
  if (summary.outcome == Outcome::lost) return "lost";
  if (recording) return "playing";
  return summary.start_tick ? "unfinished" : "unstarted";
}

// The time in the lobby does not count.
Tick length_of(const Summary& summary) {
  return summary.start_tick ? summary.last_tick - summary.opening_tick() : 0;
}

}  // namespace

Json replay_json(const store::Origin& origin, const Summary& summary, bool recording) {
  std::vector<std::string> players = summary.players;
  std::erase(players, "");
  const auto difficulty = static_cast<wire::Difficulty>(origin.difficulty);
  return {{"id", origin.match_id},
          {"game", origin.game},
          {"map", origin.map},
          {"rules", origin.rules.front().name},
          {"difficulty", lower_case(wire::EnumNameDifficulty(difficulty))},
          {"started", origin.opened_unix_s},
          {"seconds", length_of(summary) / kTicksPerSecond},
          {"result", result_of(summary, recording)},
          {"players", players}};
}

Json replay_json(const store::Origin& origin, const ReplayIndex& index, bool recording) {
  Json json = replay_json(origin, index.summary, recording);
  json["first_tick"] = index.summary.first_tick.value_or(0);
  json["start_tick"] = index.summary.opening_tick();
  json["last_tick"] = index.summary.last_tick;
  Json& reels = json["reels"] = Json::array();
  for (const Reel& reel : index.reels) reels.push_back(reel.tick);
  return json;
}

std::string replay_json_text(const Json& json) {
  return escape_json_for_terminal(json.dump(-1, ' ', false, Json::error_handler_t::replace)) + '\n';
}

}  // namespace redoubt::replay
