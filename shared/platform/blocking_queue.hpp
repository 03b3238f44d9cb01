// A queue from one thread to another, whose reader sleeps until there is something to do.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace redoubt::platform {

template <class Item>
class BlockingQueue {
 public:
  void push(Item item) {
    {
      const std::scoped_lock lock(mutex_);
      items_.push_back(std::move(item));
    }
    changed_.notify_one();
  }

  Item pop() { return *pop({}); }

  // Blocks for the next item. Returns nullopt once a stop is requested.
  std::optional<Item> pop(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return !items_.empty(); });
    if (stop.stop_requested()) return std::nullopt;
    std::optional<Item> item(std::move(items_.front()));
    items_.pop_front();
    return item;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Item> items_;
};

}  // namespace redoubt::platform
