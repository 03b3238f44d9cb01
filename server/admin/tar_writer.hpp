// Writes a POSIX tar archive, a piece at a time.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "shared/platform/disk.hpp"
#include "shared/platform/input_file.hpp"

namespace redoubt::admin {

// Files unpack with mode 0600 and folders with 0700, and all belong to one owner.
class TarWriter {
 public:
  struct Owner {
    std::uint32_t user = 0;
    std::uint32_t group = 0;
  };

  TarWriter(platform::AppendFile& archive, Owner owner) : archive_(archive), owner_(owner) {}

  // Copies as many bytes as the file had when it was opened. `name` is a relative path with forward
  // slashes. The folders in it are added first, unless they have been.
  [[nodiscard]] Result<> add(const std::string& name, platform::InputFile& file);
  // Writes the archive's end, and syncs it.
  [[nodiscard]] Result<> finish();

  [[nodiscard]] std::uint64_t files() const { return files_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  [[nodiscard]] Result<> write(std::span<const std::uint8_t> bytes);
  [[nodiscard]] Result<> write(const std::string& bytes);

  platform::AppendFile& archive_;
  Owner owner_;
  std::set<std::string> folders_;
  std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(std::size_t{1} << 18U);
  std::uint64_t files_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace redoubt::admin
