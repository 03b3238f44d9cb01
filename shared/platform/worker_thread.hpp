// A thread of its own for work that neither a tick nor a socket may wait for.
#pragma once

#include <functional>
#include <thread>
#include <utility>

#include "shared/platform/blocking_queue.hpp"

namespace redoubt::platform {

using Errand = std::function<void()>;

// Runs errands in the order that they were sent. Those sent before it is destroyed are all run.
class Errands {
 public:
  Errands() = default;
  Errands(const Errands&) = delete;
  Errands& operator=(const Errands&) = delete;
  ~Errands() { queue_.put(nullptr); }

  // Any thread may call it.
  void send(Errand errand) { queue_.put(std::move(errand)); }

 private:
  Handoff<Errand> queue_;
  std::jthread thread_{[this] {
    while (const Errand errand = queue_.take()) errand();
  }};
};

}  // namespace redoubt::platform
