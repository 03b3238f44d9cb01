#include "server/engine/executor.hpp"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "server/engine/job_label.hpp"

namespace redoubt::engine {

Executor::Executor(const std::vector<Declaration>& stages, RunStage run_stage)
    : plans_{make_plan(stages, Publishing::in_the_tick), make_plan(stages, Publishing::next_tick),
             make_plan(stages, Publishing::own_thread)},
      run_stage_(std::move(run_stage)),
      logs_(stages.size()),
      waiting_(stages.size()),
      chain_(stages.size()),
      side_timing_{.name = stages.back().name} {
  for (const Declaration& stage : stages) timing_.stages.push_back({.name = stage.name});
}

Executor::Plan Executor::make_plan(const std::vector<Declaration>& stages, Publishing publishing) {
  std::vector<std::size_t> order(stages.size());
  std::iota(order.begin(), order.end(), 0);
  if (publishing == Publishing::next_tick) std::ranges::rotate(order, order.end() - 1);
  if (publishing == Publishing::own_thread) order.pop_back();
  return {order, derive_graph(stages, order)};
}

const TickTiming& Executor::run(const Schedule& schedule) {
  const Plan& plan = plans_[static_cast<std::size_t>(schedule.publishing)];
  const auto run_in_order = [&](const std::vector<std::size_t>& order) {
    // Each stage's start is the previous one's end: clock reads are a small tick's largest
    // overhead.
    Clock::time_point now = Clock::now();
    for (const std::size_t i : order) {
      now = run_stage(i, schedule.split, timing_.stages[i], now);
    }
  };
  const Clock::time_point start = Clock::now();
  if (schedule.overlap) {
    run_overlapped(plan, schedule.split);
  } else if (schedule.shuffle) {
    run_in_order(shuffled_order(plan.graph, ++runs_));
  } else {
    run_in_order(plan.order);
  }
  if (schedule.publishing == Publishing::own_thread) prompt_side_thread();
  timing_.wall = Clock::now() - start;
  add_up(plan, schedule.overlap);
  return timing_;
}

Clock::time_point Executor::run_stage(std::size_t position, bool split, StageTiming& timing,
                                      Clock::time_point start) {
  timing.clear();
  TimedFork::Totals totals;
  if (split) {
    TaskLog& log = logs_[position];
    log.open();
    TimedFork fork(log, start);
    run_stage_(position, fork);
    totals = fork.finish();
    log.move_to(timing.tasks);
  } else {
    SerialFork fork;
    run_stage_(position, fork);
    const Clock::time_point end = Clock::now();
    totals = {end - start, end - start, end};
    timing.tasks.push_back({start, end, this_worker()});
  }
  timing.wall = totals.end - start;
  timing.work = totals.work;
  timing.span = totals.span;
  return totals.end;
}

void Executor::run_overlapped(const Plan& plan, bool split) {
  const Graph& graph = plan.graph;
  for (const std::size_t i : plan.order) waiting_[i] = graph[i].after.size();

  const char* const job = JobLabel::current();
  tbb::task_group group;
  const auto start = [&](const auto& self, std::size_t position) -> void {
    group.run([&, position] {
      const JobLabel label(job);
      run_stage(position, split, timing_.stages[position]);
      for (const std::size_t next : graph[position].before) {
        if (--waiting_[next] == 0) self(self, next);
      }
    });
  };
  for (const std::size_t i : plan.order) {
    if (graph[i].after.empty()) start(start, i);
  }
  group.wait();
}

// The stage's timing is reported with the first tick to end after it.
void Executor::prompt_side_thread() {
  if (!side_thread_)
    side_thread_.emplace([this] { run_stage(chain_.size() - 1, false, side_timing_); });
  StageTiming& reported = timing_.stages.back();
  reported.clear();
  if (!side_thread_->idle()) return;
  std::swap(reported, side_timing_);
  for (TaskTiming& task : reported.tasks) task.worker = tbb::this_task_arena::max_concurrency();
  side_thread_->start();
}

void Executor::add_up(const Plan& plan, bool overlap) {
  timing_.work = timing_.span = {};
  for (const StageTiming& stage : timing_.stages) timing_.work += stage.work;
  for (const std::size_t i : plan.order) {
    if (!overlap) {
      timing_.span += timing_.stages[i].span;
      continue;
    }
    Duration wait{};
    for (const std::size_t earlier : plan.graph[i].after) wait = std::max(wait, chain_[earlier]);
    chain_[i] = wait + timing_.stages[i].span;
    timing_.span = std::max(timing_.span, chain_[i]);
  }
}

}  // namespace redoubt::engine
