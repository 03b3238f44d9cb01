#include "loadtest/metrics/stats.hpp"

namespace redoubt::loadtest {
namespace {

constexpr std::size_t kMaxKindsOfProblem = 20;

void note(Tally& tally, const std::string& what, std::uint64_t times) {
  const bool fits = tally.problems.size() < kMaxKindsOfProblem || tally.problems.contains(what);
  tally.problems[fits ? what : "other problems"] += times;
}

}  // namespace

Tally::Tally() = default;

void Tally::add_error(const std::string& what) {
  ++errors;
  note(*this, what, 1);
}

void Tally::add_disconnect(const std::string& why) {
  ++disconnects;
  note(*this, "disconnected: " + why, 1);
}

void Tally::add(const Tally& other) {
  add_warm_up(other);
  for (const auto& count : kCounts) {
    if (!count.counts_in_warm_up) this->*count.member += other.*count.member;
  }
  for (const auto& timing : kTimings) (this->*timing.member).add(other.*timing.member);
}

void Tally::add_warm_up(const Tally& other) {
  for (const auto& count : kCounts) {
    if (count.counts_in_warm_up) this->*count.member += other.*count.member;
  }
  for (const auto& [what, times] : other.problems) note(*this, what, times);
}

}  // namespace redoubt::loadtest
