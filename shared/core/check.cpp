#include "shared/core/check.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>

namespace redoubt {

void fail_check(const char* condition, const char* file, int line) {
  fmt::print(stderr, "{}:{}: broken invariant: {}\n", file, line, condition);
  std::abort();
}

}  // namespace redoubt
