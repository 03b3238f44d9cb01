// For the few checks that Wine cannot answer as Windows would.
#pragma once

#include <cstdlib>

namespace redoubt {

[[nodiscard]] inline bool is_under_wine() {
#ifdef _WIN32
  return std::getenv("WINEPREFIX") != nullptr;
#else
  return false;
#endif
}

// Wine says that every process has no handles.
[[nodiscard]] inline bool counts_open_files() { return !is_under_wine(); }

// Wine 8 can keep a socket open for good, if its program is killed in the middle of a call on it.
[[nodiscard]] inline bool closes_sockets_of_the_killed() { return !is_under_wine(); }

}  // namespace redoubt
