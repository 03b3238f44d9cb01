// For the few checks that Wine cannot answer as Windows would.
#pragma once

#include <cstdlib>

namespace redoubt {

// Wine says that every process has no handles.
[[nodiscard]] inline bool counts_open_files() {
#ifdef _WIN32
  return std::getenv("WINEPREFIX") == nullptr;
#else
  return true;
#endif
}

}  // namespace redoubt
