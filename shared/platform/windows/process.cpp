#include "shared/platform/process.hpp"

#include <fcntl.h>
#include <io.h>

#include <cctype>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "shared/platform/os_differences.hpp"
#include "shared/platform/usage.hpp"
#include "shared/platform/windows/api.hpp"
// It needs windows.h first.
#include <timeapi.h>

namespace redoubt::platform {
namespace {

// The event and the wait last as long as the process.
template <Signal kSignal, int kNumber>
void raise_when_signalled() {
  const std::wstring name = signal_event_name(GetCurrentProcessId(), kSignal);
  HANDLE wait = nullptr;
  RegisterWaitForSingleObject(
      &wait, CreateEventW(nullptr, FALSE, FALSE, name.c_str()),
      [](void* /*context*/, BOOLEAN /*timed_out*/) { std::raise(kNumber); }, nullptr, INFINITE,
      WT_EXECUTEDEFAULT);
}

// Ctrl+C is left to the C runtime, which raises SIGINT.
BOOL WINAPI on_console_event(DWORD event) {
  if (event == CTRL_C_EVENT || event == CTRL_LOGOFF_EVENT) return FALSE;
  if (event == CTRL_BREAK_EVENT) return std::raise(SIGTERM) == 0 ? TRUE : FALSE;
  // The window is closing. The process ends when this returns, or after some five seconds.
  std::raise(SIGINT);
  Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void prepare_process() {
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);  // MinGW's runtime would hold back a redirected log
  timeBeginPeriod(1);  // or a thread would wake up to 16 ms late, which is half a tick
  raise_when_signalled<Signal::interrupt, SIGINT>();
  raise_when_signalled<Signal::terminate, SIGTERM>();
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

Result<std::filesystem::path> executable_path() {
  std::wstring name(MAXSHORT, L'\0');
  const DWORD length = GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size()));
  if (length == 0) return last_failure("", "cannot find this program's path");
  name.resize(length);
  return name;
}

std::map<std::string, std::string, std::less<>> variables() {
  std::map<std::string, std::string, std::less<>> all;
  for (char** next = _environ; next != nullptr && *next != nullptr; ++next) {
    const std::string entry = *next;
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos) continue;
    std::string name = entry.substr(0, equals);
    for (char& letter : name) {
      letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    }
    all.emplace(name, entry.substr(equals + 1));
  }
  return all;
}

StateLocation state_location() { return {"LOCALAPPDATA", "redoubt"}; }

void set_variable(const std::string& name, const std::string& value) {
  _putenv_s(name.c_str(), value.c_str());
}

// Windows has no SIGPIPE, and never gives a standard stream's place to a new handle.
void tolerate_closed_output() {}

std::vector<int> stop_signals() { return {SIGINT, SIGTERM}; }

std::uint64_t raise_open_file_limit() { return current_usage().max_open_files; }

// Threads that a process starts do not inherit this, so it is set for them all.
void wake_without_preempting() { SetProcessPriorityBoost(GetCurrentProcess(), /*disable=*/TRUE); }

void lower_thread_priority() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

void name_thread(const char* /*name*/) {}

bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != FALSE;
}

bool should_reuse_addresses() { return false; }

}  // namespace redoubt::platform
