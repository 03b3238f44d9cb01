#include "shared/platform/fatal_signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>

namespace redoubt::platform {
namespace {

using Action = struct sigaction;

constexpr std::array kFatalSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

struct Handlers {
  void (*ours)() = nullptr;
  std::array<Action, kFatalSignals.size()> earlier{};  // a sanitizer's, or the default
};

Handlers& handlers() {
  static constinit Handlers all;
  return all;
}

void handle(int number, siginfo_t* about, void* context) {
  handlers().ours();
  const Action& earlier =
      handlers().earlier[std::ranges::find(kFatalSignals, number) - kFatalSignals.begin()];
  sigaction(number, &earlier, nullptr);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) earlier.sa_sigaction(number, about, context);
  raise(number);
}

}  // namespace

void on_fatal_signal(void (*handler)()) {
  handlers().ours = handler;
  Action action{};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (std::size_t i = 0; i < kFatalSignals.size(); ++i) {
    sigaction(kFatalSignals[i], &action, &handlers().earlier[i]);
  }
}

void touch_file(const char* path) {
  const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor >= 0) close(descriptor);
}

}  // namespace redoubt::platform
