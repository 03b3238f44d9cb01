#include "server/engine/pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "server/engine/job_label.hpp"

namespace redoubt::engine {

struct Pool::Arena {
  // Unless told otherwise, oneTBB starts no more threads than there are cores.
  explicit Arena(int threads)
      : limit(tbb::global_control::max_allowed_parallelism,
              static_cast<std::size_t>(std::max(threads, tbb::info::default_concurrency()))),
        arena(threads) {}

  tbb::global_control limit;
  tbb::task_arena arena;
};

Pool::Pool(int threads) : arena_(std::make_unique<Arena>(threads)) {}
Pool::~Pool() = default;

int Pool::threads() const { return arena_->arena.max_concurrency(); }

void Pool::run(const std::function<void()>& job) {
  arena_->arena.execute([&, text = JobLabel::current()] {
    const JobLabel label(text);
    tbb::this_task_arena::isolate(job);
  });
}

void PoolFork::run(std::size_t count, Tasks tasks) {
  if (!splits_) {
    tasks(0, count);
    return;
  }
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count),
                    [tasks, job = JobLabel::current()](const auto& range) {
                      const JobLabel label(job);
                      tasks(range.begin(), range.end());
                    });
}

}  // namespace redoubt::engine
