// The file of `--history`: one JSON object a line, which another program may read as it grows.
#pragma once

#include <cstdint>
#include <fstream>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::loadtest {

inline constexpr std::uint64_t kMaxHistoryBytes = std::uint64_t{4} << 30U;

// Thread-safe.
class HistoryFile {
 public:
  explicit HistoryFile(std::string path, std::uint64_t max_bytes = kMaxHistoryBytes);

  void append(std::string_view line);
  // Fails if the file could not be made, or lacks a line. Nothing is written after that.
  [[nodiscard]] Result<> check();

 private:
  void note_system_error();

  const std::string path_;
  const std::uint64_t max_bytes_;
  std::mutex mutex_;
  std::ofstream file_;
  std::uint64_t bytes_ = 0;
  std::optional<Error> error_;
};

}  // namespace redoubt::loadtest
