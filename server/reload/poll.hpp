// What the steps of one look for changed content share.
#pragma once

#include <functional>
#include <stop_token>

#include "shared/core/fork.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::reload {

struct Poll {
  Fork& fork;
  std::function<Clock::time_point()> now;
  bool waits = false;  // a file must be unchanged, or gone, for two polls in a row
  std::stop_token stop;
  std::function<void()> loaded = [] {};  // called after each load, since the next may take long
};

}  // namespace redoubt::reload
