// One seat's inputs, each waiting for the tick that it is stamped with.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "server/game/command.hpp"

namespace redoubt::match {

// An input that is earlier than this is dropped.
inline constexpr Tick kMaxInputLead = kTicksPerSecond / 2;
// The last input is repeated over a gap of this long. After that, the controls are let go.
inline constexpr Tick kMaxInputGap = kTicksPerSecond / 2;

struct StampedInput {
  Tick tick = 0;
  game::Bytes data;
};

// How early an input came. A client sets its clock by these.
struct InputTiming {
  Tick tick = 0;
  std::int32_t lead = 0;
};

// Whatever a client sends, its seat gets one input a tick, and the queue stays short.
class InputQueue {
 public:
  // In both, `now` is the number of ticks run so far.
  void add(StampedInput input, Tick now);
  // The input for the tick that is about to run, if the game does not have it already.
  [[nodiscard]] std::optional<game::Input> take_change(Tick now);

  // Of the inputs added since the last call, the one with the least lead.
  [[nodiscard]] std::optional<InputTiming> take_timing();

 private:
  std::deque<StampedInput> waiting_;  // by tick
  Tick last_used_ = 0;
  game::Bytes current_;
  bool game_has_current_ = false;  // a recovered game may hold any input
  std::optional<InputTiming> tightest_;
};

}  // namespace redoubt::match
