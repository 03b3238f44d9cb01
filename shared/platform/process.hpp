// Statistics and settings of the running process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::platform {

// Call first in main(). On Windows it sets up what other systems have by default: UTF-8 output with
// bare line feeds, millisecond timers, and SIGTERM, which Ctrl+Break raises.
void prepare_process();

// The most memory that has been resident at once.
[[nodiscard]] std::uint64_t peak_rss_bytes();

[[nodiscard]] Result<std::filesystem::path> executable_path();

// The environment. Where the system ignores the case of names, they are in capitals.
[[nodiscard]] std::map<std::string, std::string, std::less<>> variables();

// Where this system keeps per-user state: a path relative to the folder in an environment variable.
struct StateLocation {
  const char* variable;
  const char* path;
};
[[nodiscard]] StateLocation state_location();

// For this process and those that it starts. An empty value removes the variable. No other thread
// may be reading the environment.
void set_variable(const std::string& name, const std::string& value);

// From now on, output that nobody reads is dropped: a write to a closed pipe fails without ending
// the process, and no file or socket can take the place of a standard stream that was closed.
void tolerate_closed_output();

// The signals that ask this process to end. SIGHUP is among them unless it is ignored, as by nohup.
[[nodiscard]] std::vector<int> stop_signals();

// Raises the limit on open files, and so on sockets, as far as the system lets it. Returns the
// limit.
std::uint64_t raise_open_file_limit();

// Makes this thread, and those it starts later, wait for a busy core on waking instead of
// preempting. Does nothing if the operator has set a scheduling policy.
void wake_without_preempting();

// Gives the calling thread a small share of a core that another thread wants. It cannot be undone.
void lower_thread_priority();

// For `top -H` and profilers, on Linux. At most 15 characters.
void name_thread(const char* name);

[[nodiscard]] bool standard_error_is_terminal();

}  // namespace redoubt::platform
