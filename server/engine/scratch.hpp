// Working memory for a task that forks. A thread_local would not do, because a thread that waits
// for its fork may start another such task meanwhile.
#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace redoubt::engine {

// Borrows one of this thread's spare Ts, as its last user left it.
template <class T>
class Scratch {
 public:
  Scratch() {
    if (in_use() == all().size()) all().push_back(std::make_unique<T>());
    borrowed_ = all()[in_use()++].get();
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { --in_use(); }

  T& operator*() const { return *borrowed_; }
  T* operator->() const { return borrowed_; }

 private:
  static std::vector<std::unique_ptr<T>>& all() {
    thread_local std::vector<std::unique_ptr<T>> stack;
    return stack;
  }

  static std::size_t& in_use() {
    thread_local std::size_t depth = 0;
    return depth;
  }

  T* borrowed_ = nullptr;
};

}  // namespace redoubt::engine
