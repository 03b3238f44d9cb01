// A queue from one thread to another, whose reader sleeps until there is something to do.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace redoubt::match {

template <class Item>
class Handoff {
 public:
  void put(Item item) {
    {
      const std::scoped_lock lock(mutex_);
      items_.push_back(std::move(item));
    }
    changed_.notify_one();
  }

  Item take() { return *take({}); }

  // Nothing, if the deadline or a stop came first.
  std::optional<Item> take(const std::stop_token& stop,
                           std::optional<std::chrono::steady_clock::time_point> deadline = {}) {
    std::unique_lock lock(mutex_);
    const auto has_item = [this] { return !items_.empty(); };
    const bool ready = deadline ? changed_.wait_until(lock, stop, *deadline, has_item)
                                : changed_.wait(lock, stop, has_item);
    if (!ready || stop.stop_requested()) return std::nullopt;
    std::optional<Item> item(std::move(items_.front()));
    items_.pop_front();
    return item;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Item> items_;
};

}  // namespace redoubt::match
