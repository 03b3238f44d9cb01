// The permissions that stored files get on Windows.
#pragma once

#include <memory>

#include "shared/platform/windows/api.hpp"

namespace redoubt::platform {

struct LocalFreer {
  void operator()(void* memory) const { LocalFree(memory); }
};
using Descriptor = std::unique_ptr<void, LocalFreer>;

// A security descriptor that inherits nothing, and lets in only this process's user. Null on
// failure, with the reason in GetLastError().
[[nodiscard]] Descriptor owner_only_descriptor();

}  // namespace redoubt::platform
