// While one exists, writes fail as on a full disk. The first failing write is partial.
#pragma once

#include <cstdint>

#ifndef _WIN32
#include <sys/resource.h>

#include <csignal>
#endif

namespace redoubt {

#ifdef _WIN32
struct FullDisk {
  static constexpr bool kCanBeMade = false;
  explicit FullDisk(std::uint64_t /*file_bytes*/) {}
};
#else
class FullDisk {
 public:
  static constexpr bool kCanBeMade = true;

  // No file grows beyond that size.
  explicit FullDisk(std::uint64_t file_bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{file_bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};
#endif

}  // namespace redoubt
