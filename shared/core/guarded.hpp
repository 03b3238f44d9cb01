// Turns an exception into an Error, where the failure of one job must not end the process.
#pragma once

#include <exception>
#include <type_traits>

#include "shared/core/result.hpp"

namespace redoubt {

// The job returns a Result, or nothing.
template <class Job>
[[nodiscard]] auto guarded(const Job& job) {
  using Returned = std::invoke_result_t<Job>;
  using Outcome = std::conditional_t<std::is_void_v<Returned>, Result<>, Returned>;
  try {
    if constexpr (std::is_void_v<Returned>) {
      job();
      return Outcome();
    } else {
      return job();
    }
  } catch (const std::exception& thrown) {
    return Outcome(fail({}, thrown.what()));
  }
}

}  // namespace redoubt
