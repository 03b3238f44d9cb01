// The daily challenges that matches can be opened on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/host/offer.hpp"

namespace redoubt::host {

// A challenge's map is named as in "daily/2026-03-01". No file's name has a slash, so the name
// alone marks a match as that day's, in its stored origin too.
inline constexpr std::string_view kDailyPrefix = "daily/";
// In a request, it stands for the name of today's.
inline constexpr std::string_view kTodaysMap = "daily/today";

[[nodiscard]] inline bool is_daily(std::string_view map) { return map.starts_with(kDailyPrefix); }

struct Challenge {
  std::string name;  // of its map
  LoadedMap map;
  std::vector<game::RulesText> rules;
  std::uint64_t seed = 0;
};

// Thread-safe. It keeps the last few, for the matches that are being set up or played at midnight.
class Challenges {
 public:
  using Shared = std::shared_ptr<const Challenge>;

  void add(Shared challenge) {
    const std::scoped_lock lock(mutex_);
    newest_first_.push_front(std::move(challenge));
    if (newest_first_.size() > kKept) newest_first_.pop_back();
  }

  // These return null if there is none.

  [[nodiscard]] Shared newest() const {
    const std::scoped_lock lock(mutex_);
    return newest_first_.empty() ? nullptr : newest_first_.front();
  }

  [[nodiscard]] Shared find(std::string_view map) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(newest_first_, map, &Challenge::name);
    return found == newest_first_.end() ? nullptr : *found;
  }

 private:
  static constexpr std::size_t kKept = 3;

  mutable std::mutex mutex_;
  std::deque<Shared> newest_first_;
};

}  // namespace redoubt::host
