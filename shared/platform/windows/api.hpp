// The Windows API, and what each file here needs to use it safely.
#pragma once

#include <winsock2.h>
// It must follow winsock2.h.
#include <windows.h>

#include <memory>
#include <string>
#include <system_error>

#include "shared/core/result.hpp"
#include "shared/platform/child_process.hpp"

namespace redoubt::platform {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Windows calls fail with NULL or INVALID_HANDLE_VALUE; the Handle is null for both.
[[nodiscard]] inline Handle own(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

// The error for the call that just failed. Uses the POSIX wording where there is one.
[[nodiscard]] inline tl::unexpected<Error> last_failure(const std::filesystem::path& place,
                                                        const std::string& what) {
  const std::error_code error(static_cast<int>(GetLastError()), std::system_category());
  return fail(place.string(), what + ": " + error.default_error_condition().message());
}

// Windows cannot send a signal to another process. Instead, each of our programs waits on an event
// of this name, and raises the signal itself.
[[nodiscard]] inline std::wstring signal_event_name(DWORD process_id, Signal signal) {
  return (signal == Signal::interrupt ? L"Local\\redoubt-interrupt-"
                                      : L"Local\\redoubt-terminate-") +
         std::to_wstring(process_id);
}

}  // namespace redoubt::platform
