// The ways to run one list of stages. All give the same result, so an operator can pick by
// measuring.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace redoubt::engine {

// When the last stage of the list runs. That one must change nothing that a later tick depends on.
enum class Publishing : std::uint8_t {
  in_the_tick,
  next_tick,   // as the first row of the next tick's list
  own_thread,  // at its own pace: no tick waits for it, so it must cope with ticks running
               // meanwhile
};

struct Schedule {
  std::string_view name;
  bool overlap = false;  // stages that share no written data run side by side
  bool split = false;    // a stage's forks spread over the threads
  Publishing publishing = Publishing::in_the_tick;
  // For tests: each tick takes another order that the graph allows, to expose undeclared sharing.
  bool shuffle = false;
};

inline constexpr Schedule kSerial{"serial", false, false};
inline constexpr Schedule kForkJoin{"fork-join", true, true};
inline constexpr std::array kSchedules{
    kSerial,
    Schedule{"tasks", true, false},
    Schedule{"data", false, true},
    kForkJoin,
    Schedule{"pipeline", true, true, Publishing::next_tick},
    Schedule{"async", false, false, Publishing::own_thread},
};

constexpr std::optional<Schedule> find_schedule(std::string_view name) {
  for (const Schedule& schedule : kSchedules) {
    if (schedule.name == name) return schedule;
  }
  return std::nullopt;
}

}  // namespace redoubt::engine
