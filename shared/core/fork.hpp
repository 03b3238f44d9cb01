// The one way to run work in parallel. Modules take a Fork, and know nothing of threads or timing.
#pragma once

#include <cstddef>

namespace redoubt {

class Fork {
 public:
  Fork() = default;
  Fork(const Fork&) = delete;
  Fork& operator=(const Fork&) = delete;
  virtual ~Fork() = default;

  // Calls task(i) for each i below count, in any order and on any threads, and returns when all are
  // done. A task must not fork, so it may keep its scratch space in a thread_local.
  template <class Task>
  void each(std::size_t count, const Task& task) {
    const auto run_range = [](const void* erased, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) (*static_cast<const Task*>(erased))(i);
    };
    if (count > 0) run(count, {&task, run_range});
  }

  template <class First, class Second>
  void both(const First& first, const Second& second) {
    each(2, [&](std::size_t i) { i == 0 ? first() : second(); });
  }

 protected:
  struct Tasks {
    const void* task;
    void (*run_range)(const void* task, std::size_t begin, std::size_t end);

    void operator()(std::size_t begin, std::size_t end) const { run_range(task, begin, end); }
  };

  virtual void run(std::size_t count, Tasks tasks) = 0;
};

// Runs the tasks in order, on the calling thread.
class SerialFork final : public Fork {
  void run(std::size_t count, Tasks tasks) override { tasks(0, count); }
};

}  // namespace redoubt
