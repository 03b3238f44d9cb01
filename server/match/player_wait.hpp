// Keeps a recovered match for the players whose seats it has.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include "server/match/roster.hpp"

namespace redoubt::match {

inline constexpr std::chrono::minutes kRecoveredLifetime{30};
// A player who has lost their token is a newcomer, so one who stays this long may play meanwhile.
// A passing visit changes nothing.
inline constexpr std::chrono::seconds kNewcomerWait{3};

class PlayerWait {
 public:
  PlayerWait() = default;
  explicit PlayerWait(const Roster& recovered) {
    for (const Participant& each : recovered.participants) {
      if (each.is_seated()) awaited_.push_back(each.id);
    }
  }

  // Call this before each tick, with the roster as it is.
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

  // The match and its seats are kept, whoever else comes and goes.
  [[nodiscard]] bool is_on() const { return !awaited_.empty(); }
  [[nodiscard]] bool pauses_the_game() const { return is_on() && !newcomer_may_play_; }

 private:
  std::vector<ParticipantId> awaited_;
  std::optional<Clock::time_point> began_;
  std::optional<Clock::time_point> newcomer_since_;
  bool newcomer_may_play_ = false;
};

}  // namespace redoubt::match
