// The threads that ticks run on.
#pragma once

#include <functional>
#include <memory>

#include "shared/core/fork.hpp"

namespace redoubt::engine {

// A oneTBB arena of exactly the given number of threads, counting the one that calls run().
class Pool {
 public:
  explicit Pool(int threads);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  // Calls the job on this thread. What it forks spreads over the pool.
  void run(const std::function<void()>& job);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

// Spreads tasks over the caller's pool, untimed: for work outside a tick, such as baking a map.
class PoolFork final : public Fork {
  void run(std::size_t count, Tasks tasks) override;
};

}  // namespace redoubt::engine
