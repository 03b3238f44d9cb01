// The ways to run one list of stages. All give the same result, so a host can pick by measuring.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace redoubt::engine {

struct Schedule {
  std::string_view name;
  bool overlap = false;  // stages that share no written data run side by side
  bool split = false;    // a stage's forks spread over the threads
  // For tests: each tick takes another order that the graph allows, to expose undeclared sharing.
  bool shuffle = false;
};

inline constexpr Schedule kSerial{"serial", false, false};
inline constexpr Schedule kForkJoin{"fork-join", true, true};
inline constexpr std::array kSchedules{kSerial, Schedule{"tasks", true, false},
                                       Schedule{"data", false, true}, kForkJoin};

constexpr std::optional<Schedule> find_schedule(std::string_view name) {
  for (const Schedule& schedule : kSchedules) {
    if (schedule.name == name) return schedule;
  }
  return std::nullopt;
}

}  // namespace redoubt::engine
