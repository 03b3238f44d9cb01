// Figures and settings of the running process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::platform {

// The first call of main(). On Windows it brings what the other systems have from the start: UTF-8
// output with bare line feeds, millisecond timers, and SIGTERM, for which Ctrl+Break stands.
void prepare_process();

// The most memory that has been resident at once.
[[nodiscard]] std::uint64_t peak_rss_bytes();

[[nodiscard]] Result<std::filesystem::path> executable_path();

// The environment. Where the system ignores the case of names, they are in capitals.
[[nodiscard]] std::map<std::string, std::string, std::less<>> variables();

// Where this system has programs keep a user's state: a path below the folder in a variable.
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

// When this thread wakes, or any that it starts from now on, it waits its turn for a busy core
// rather than taking it at once. It does nothing if the host has chosen a policy of their own.
void wake_without_preempting();

[[nodiscard]] bool standard_error_is_terminal();

}  // namespace redoubt::platform
