#include "loadtest/metrics/stats.hpp"

namespace redoubt::loadtest {
namespace {

constexpr std::size_t kMaxKindsOfProblem = 20;

void count_problem(Stats& stats, const std::string& what, std::uint64_t times) {
  const bool fits = stats.problems.size() < kMaxKindsOfProblem || stats.problems.contains(what);
  stats.problems[fits ? what : "other problems"] += times;
}

}  // namespace

Stats::Stats() = default;

void Stats::add_error(const std::string& what) {
  ++errors;
  count_problem(*this, what, 1);
}

void Stats::add_disconnect(const std::string& why) {
  ++disconnects;
  count_problem(*this, "disconnected: " + why, 1);
}

void Stats::add(const Stats& other) {
  add_warm_up(other);
  for (const auto& count : kCounts) {
    if (!count.counts_in_warm_up) this->*count.member += other.*count.member;
  }
  for (const auto& [key, count] : other.game_counts) game_counts[key] += count;
  for (const auto& timing : kLatencies) (this->*timing.member).add(other.*timing.member);
}

void Stats::add_warm_up(const Stats& other) {
  for (const auto& count : kCounts) {
    if (count.counts_in_warm_up) this->*count.member += other.*count.member;
  }
  for (const auto& [what, times] : other.problems) count_problem(*this, what, times);
}

}  // namespace redoubt::loadtest
