#include "shared/platform/deferred_stop.hpp"

#include <atomic>
#include <csignal>

#include "shared/platform/process.hpp"

namespace redoubt::platform {
namespace {

std::atomic<int> deferred_signal = 0;

void defer(int number) {
  deferred_signal = number;
  std::signal(number, SIG_DFL);
}

}  // namespace

DeferredStop::DeferredStop() {
  for (const int number : stop_signals()) {
    const auto handler = std::signal(number, defer);
    if (handler == SIG_IGN) std::signal(number, SIG_IGN);
    replaced_.emplace_back(number, handler);
  }
}

DeferredStop::~DeferredStop() {
  for (const auto& [number, handler] : replaced_) std::signal(number, handler);
  if (const int came = deferred_signal.exchange(0)) std::raise(came);
}

bool DeferredStop::is_requested() { return deferred_signal != 0; }

}  // namespace redoubt::platform
