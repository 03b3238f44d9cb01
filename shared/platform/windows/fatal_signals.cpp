#include "shared/platform/fatal_signals.hpp"

#include <csignal>

#include "shared/platform/windows/api.hpp"

namespace redoubt::platform {
namespace {

void (*fatal_handler)() = nullptr;

LONG WINAPI handle_exception(EXCEPTION_POINTERS* /*exception*/) {
  fatal_handler();
  return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

void on_fatal_signal(void (*handler)()) {
  fatal_handler = handler;
  SetUnhandledExceptionFilter(handle_exception);
  std::signal(SIGABRT, [](int) { fatal_handler(); });
}

// The program's manifest makes the narrow functions take UTF-8.
void touch_file(const char* path) {
  const Handle file = own(CreateFileA(path, GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS,
                                      FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace redoubt::platform
