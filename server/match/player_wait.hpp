// Reserves a recovered match for its seated players until they return.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include "server/match/roster.hpp"

namespace redoubt::match {

inline constexpr std::chrono::minutes kRecoveredLifetime{30};
// A player who lost their token looks like a newcomer, so a newcomer who stays this long unpauses
// the match. A brief visit changes nothing.
inline constexpr std::chrono::seconds kNewcomerWait{3};

class PlayerWait {
 public:
  PlayerWait() = default;
  explicit PlayerWait(const Roster& recovered) {
    for (const Participant& each : recovered.participants) {
      if (each.is_seated()) awaited_.push_back(each.id);
    }
  }

  // Call before each update with the current roster.
  void update(const Roster& roster, Clock::time_point now) {
    if (awaited_.empty()) return;
    began_ = began_.value_or(now);
    const bool has_returned = std::ranges::any_of(roster.participants, [&](const auto& each) {
      return each.connected && std::ranges::count(awaited_, each.id) > 0;
    });
    if (has_returned || now - *began_ >= kRecoveredLifetime) awaited_.clear();
    const bool has_player = roster.connected() > 0;
    newcomer_since_ = has_player ? std::optional(newcomer_since_.value_or(now)) : std::nullopt;
    newcomer_may_play_ = now - newcomer_since_.value_or(now) >= kNewcomerWait;
  }

  // While true, the match and its seats are kept regardless of who else joins or leaves.
  [[nodiscard]] bool is_on() const { return !awaited_.empty(); }
  [[nodiscard]] bool pauses_the_game() const { return is_on() && !newcomer_may_play_; }

 private:
  std::vector<ParticipantId> awaited_;
  std::optional<Clock::time_point> began_;
  std::optional<Clock::time_point> newcomer_since_;
  bool newcomer_may_play_ = false;
};

}  // namespace redoubt::match
