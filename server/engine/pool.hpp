// The threads that ticks run on.
#pragma once

#include <functional>
#include <memory>

#include "server/engine/schedule.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::engine {

// A oneTBB arena of exactly the given number of threads, counting the one that calls run().
class Pool {
 public:
  explicit Pool(int threads);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  [[nodiscard]] int threads() const;

  // Returns when the job is done. What it forks spreads over the pool. Several threads may call
  // this at once. A job that waits for its fork never picks up another job's work. If the pool is
  // busy, the job waits for the first thread that falls idle, which runs it in the caller's place.
  void run(const std::function<void()>& job);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

// Spreads tasks over the caller's pool, untimed: for work outside a tick, such as baking a map.
class PoolFork final : public Fork {
 public:
  // Under a schedule that does not split stages, tasks stay on the calling thread.
  explicit PoolFork(const Schedule& schedule = kForkJoin) : splits_(schedule.split) {}

 private:
  void run(std::size_t count, Tasks tasks) override;

  bool splits_;
};

}  // namespace redoubt::engine
