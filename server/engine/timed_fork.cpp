#include "server/engine/timed_fork.hpp"

#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstdint>

#include "server/engine/job_label.hpp"

namespace redoubt::engine {
namespace {

// Spawning and timing a batch takes about a fiftieth of this.
constexpr std::size_t kBatchNs = 10'000;
constexpr std::size_t kMaxBatches = 4096;
// For tasks that state no cost. Enough for work stealing to balance moderately uneven ones.
constexpr std::size_t kMaxEqualBatches = 64;

TimedFork::Totals side_by_side(const TimedFork::Totals& a, const TimedFork::Totals& b) {
  return {a.work + b.work, std::max(a.span, b.span), std::max(a.end, b.end)};
}

}  // namespace

int this_worker() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

// An arena of one thread has a second slot, for a caller that finds the first taken.
void TaskLog::open() {
  by_worker_.resize(tbb::this_task_arena::max_concurrency() + 1);
  for (List& list : by_worker_) list.tasks.clear();
}

void TaskLog::add(Clock::time_point start, Clock::time_point end) {
  const int worker = this_worker();
  by_worker_.at(worker).tasks.push_back({start, end, worker});
}

void TaskLog::move_to(std::vector<TaskTiming>& tasks) {
  for (const List& list : by_worker_)
    tasks.insert(tasks.end(), list.tasks.begin(), list.tasks.end());
}

TimedFork::Totals TimedFork::finish() {
  totals_.end = Clock::now();
  log_.add(stretch_start_, totals_.end);
  totals_.work += totals_.end - stretch_start_;
  totals_.span += totals_.end - stretch_start_;
  return totals_;
}

void TimedFork::run(std::size_t count, Tasks tasks) {
  boost::container::static_vector<std::uint32_t, kMaxBatches + 1> bounds{0};
  for (std::size_t batch_ns = kBatchNs; bounds.back() < count;) {
    if (bounds.size() > kMaxBatches) {  // start again, with larger ones
      bounds.resize(1);
      batch_ns *= 2;
    }
    bounds.push_back(static_cast<std::uint32_t>(
        tasks.cost_ns == nullptr
            ? count * bounds.size() / std::min(count, kMaxEqualBatches)
            : tasks.find_batch_end(tasks.cost_ns, bounds.back(), count, batch_ns)));
  }
  if (bounds.size() == 2) {
    tasks.run_range(tasks.task, 0, count, *this);
    return;
  }

  finish();
  const char* const job = JobLabel::current();
  using Range = tbb::blocked_range<std::size_t>;
  const auto run_batch = [&](const Range& batch, const Totals& others) {
    const JobLabel label(job);
    TimedFork nested(log_, Clock::now());
    tasks.run_range(tasks.task, bounds[batch.begin()], bounds[batch.end()], nested);
    return side_by_side(others, nested.finish());
  };
  const Totals forked = tbb::parallel_reduce(Range(0, bounds.size() - 1), Totals{}, run_batch,
                                             side_by_side, tbb::simple_partitioner());
  totals_.work += forked.work;
  totals_.span += forked.span;
  stretch_start_ = Clock::now();
}

}  // namespace redoubt::engine
