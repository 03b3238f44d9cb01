// The corked links of several matches, which one thread then writes in a row. Between the ticks,
// each write would find the kernel's code evicted from the cache.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "server/match/link.hpp"

namespace redoubt::match {

class WriteBatch {
 public:
  WriteBatch() = default;
  WriteBatch(const WriteBatch&) = delete;
  WriteBatch& operator=(const WriteBatch&) = delete;
  ~WriteBatch() { flush(); }

  void add(std::shared_ptr<Link> link) {
    link->cork();
    links_.push_back(std::move(link));
  }

  // Call before each match's update, whether or not it adds links.
  void begin_match() {
    if (matches_ == kMaxMatches) flush();
    ++matches_;
  }

  void flush() {
    for (const std::shared_ptr<Link>& link : links_) link->uncork();
    links_.clear();
    matches_ = 0;
  }

 private:
  static constexpr int kMaxMatches = 12;  // so the first waits a millisecond or two

  int matches_ = 0;
  std::vector<std::shared_ptr<Link>> links_;
};

}  // namespace redoubt::match
