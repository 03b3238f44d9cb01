// The one way to run work in parallel. Modules take a Fork, and know nothing of threads or timing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace redoubt {

class Fork {
 public:
  Fork() = default;
  Fork(const Fork&) = delete;
  Fork& operator=(const Fork&) = delete;
  virtual ~Fork() = default;

  // Calls task(i) for each i below count, in any order and on any threads, and returns when all are
  // done. A task may keep its scratch space in a thread_local. One that needs to fork takes a Fork&
  // as its second parameter, and an engine::Scratch in place of the thread_local.
  template <class Task>
  void each(std::size_t count, const Task& task) {
    if (count > 0) run(count, {&task, run_range<Task>});
  }

  // The same, for tasks of unequal size. cost_ns(i) is a rough estimate of task(i)'s time. It only
  // decides which tasks are batched together, so it cannot change the result.
  template <class Cost, class Task>
  void each(std::size_t count, const Cost& cost_ns, const Task& task) {
    if (count > 0) run(count, {&task, run_range<Task>, &cost_ns, find_batch_end<Cost>});
  }

  // Calls task(first, end) for each run of `chunk` indices below count. The last may be shorter.
  template <class Task>
  void each_chunk(std::size_t count, std::size_t chunk, const Task& task) {
    each((count + chunk - 1) / chunk,
         [&](std::size_t i) { task(i * chunk, std::min(count, (i + 1) * chunk)); });
  }

  // Runs different tasks side by side. One that needs to fork takes a Fork&.
  template <class... Task>
  void invoke(const Task&... tasks) {
    each(sizeof...(tasks), [&](std::size_t chosen, Fork& nested) {
      std::size_t position = 0;
      ((position++ == chosen ? call(tasks, nested) : void()), ...);
    });
  }

 protected:
  struct Tasks {
    const void* task;
    void (*run_range)(const void* task, std::size_t begin, std::size_t end, Fork& nested);
    // These two are null if the tasks are of equal size.
    const void* cost_ns = nullptr;
    std::size_t (*find_batch_end)(const void* cost_ns, std::size_t begin, std::size_t count,
                                  std::size_t batch_ns) = nullptr;

    // Their own forks run on this thread.
    void operator()(std::size_t begin, std::size_t end) const;
  };

  virtual void run(std::size_t count, Tasks tasks) = 0;

 private:
  template <class Task, class... Index>
  static void call(const Task& task, Fork& nested, Index... index) {
    if constexpr (std::is_invocable_v<const Task&, Index..., Fork&>) {
      task(index..., nested);
    } else {
      task(index...);
    }
  }

  template <class Task>
  static void run_range(const void* erased, std::size_t begin, std::size_t end, Fork& nested) {
    for (std::size_t i = begin; i < end; ++i) call(*static_cast<const Task*>(erased), nested, i);
  }

  // A batch has at least one task, and as many more as fit in `batch_ns`.
  template <class Cost>
  static std::size_t find_batch_end(const void* erased, std::size_t begin, std::size_t count,
                                    std::size_t batch_ns) {
    const Cost& cost_ns = *static_cast<const Cost*>(erased);
    std::size_t total_ns = cost_ns(begin);
    std::size_t end = begin + 1;
    for (; end < count; ++end) {
      const std::size_t next_ns = cost_ns(end);
      if (next_ns > 0 && total_ns > 0 && total_ns + next_ns > batch_ns) break;
      total_ns += next_ns;
    }
    return end;
  }
};

// Runs the tasks in order, on the calling thread.
class SerialFork final : public Fork {
  void run(std::size_t count, Tasks tasks) override {
    tasks.run_range(tasks.task, 0, count, *this);
  }
};

inline void Fork::Tasks::operator()(std::size_t begin, std::size_t end) const {
  SerialFork nested;
  run_range(task, begin, end, nested);
}

}  // namespace redoubt
