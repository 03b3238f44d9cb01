// Assertions for invariants. They stay on in every build: bad input gets an Error, never one of
// these.
#pragma once

namespace redoubt {

[[noreturn]] void fail_check(const char* condition, const char* file, int line);

}  // namespace redoubt

#define REDOUBT_CHECK(condition) \
  ((condition) ? void() : ::redoubt::fail_check(#condition, __FILE__, __LINE__))
