// A new, empty folder among the system's temporary files, which is removed with all that it holds.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::platform {

class TemporaryFolder {
 public:
  // Its name begins with the prefix.
  [[nodiscard]] static Result<std::unique_ptr<TemporaryFolder>> make(std::string_view prefix);

  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace redoubt::platform
