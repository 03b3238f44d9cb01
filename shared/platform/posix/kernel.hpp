// The calls that differ between Linux and macOS.
#pragma once

#include <sys/resource.h>

#include <cstdint>
#include <string>

namespace redoubt::platform::kernel {

// Empty if the system does not say.
[[nodiscard]] std::string cpu_model();
[[nodiscard]] std::uint64_t resident_bytes();
[[nodiscard]] std::uint64_t peak_resident_bytes(const rusage& usage);
// NAME=VALUE strings, up to a null pointer.
[[nodiscard]] char** environment();
// The most that the soft limit on open files may be raised to.
[[nodiscard]] rlim_t most_open_files(const rlimit& limit);

// Returns once the file's data is on the medium. False, with errno set, if it is not.
[[nodiscard]] bool sync(int descriptor);
// Both ends close on exec. False, with errno set, on failure.
[[nodiscard]] bool open_pipe(int& read_end, int& write_end);
// These two are safe to call between fork and exec.
void die_with_parent();
void close_all_but_standard_streams();

}  // namespace redoubt::platform::kernel
