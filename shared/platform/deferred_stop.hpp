// Puts off the signals that would end the process, so that it can clean up first. A second
// one ends it at once.
#pragma once

#include <utility>
#include <vector>

namespace redoubt::platform {

// Only one may exist at a time. Its destructor raises the signal that came meanwhile, if one did.
class DeferredStop {
 public:
  DeferredStop();
  DeferredStop(const DeferredStop&) = delete;
  DeferredStop& operator=(const DeferredStop&) = delete;
  ~DeferredStop();

  [[nodiscard]] static bool is_requested();

 private:
  std::vector<std::pair<int, void (*)(int)>> replaced_;  // each signal, and its handler before
};

}  // namespace redoubt::platform
