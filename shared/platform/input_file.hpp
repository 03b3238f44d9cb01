// A file that is read from its start while another process may append to it, rename it or remove
// it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "shared/core/result.hpp"

namespace redoubt::platform {

class InputFile {
 public:
  // As they were when the file was opened.
  struct Attributes {
    std::uint64_t bytes = 0;
    std::int64_t modified_unix_s = 0;
    std::uint32_t user = 0;  // this and the group are 0 on Windows
    std::uint32_t group = 0;
  };

  // Returns null if the file does not exist.
  [[nodiscard]] static Result<std::unique_ptr<InputFile>> open(const std::filesystem::path& path);

  InputFile(std::filesystem::path path, int descriptor);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const Attributes& attributes() const { return attributes_; }
  // Returns how many bytes it read, which is 0 only at the file's end.
  [[nodiscard]] Result<std::size_t> read(std::span<std::uint8_t> into);
  // Returns false if another process holds AppendFile's lock. Otherwise none can take that until
  // this file is closed.
  [[nodiscard]] bool try_lock();

 private:
  std::filesystem::path path_;
  int descriptor_;
  Attributes attributes_;
};

}  // namespace redoubt::platform
