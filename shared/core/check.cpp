#include "shared/core/check.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace redoubt {

// It throws, so that a server can stop one match and keep the others.
void fail_check(const char* condition, const char* file, int line) {
  throw std::logic_error(fmt::format("{}:{}: broken invariant: {}", file, line, condition));
}

}  // namespace redoubt
