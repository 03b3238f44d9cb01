// A folder for one test's files, which goes when the test ends.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

namespace redoubt {

class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string path(std::string_view name = "") const {
    return (path_ / name).make_preferred().string();
  }

  // Returns the file's path, which not every test needs.
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::string write(std::string_view name, std::string_view bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path(name);
  }

  [[nodiscard]] std::string read(std::string_view name) const { return bytes_of(path_ / name); }

  // Copies the files under a folder, byte for byte.
  void copy_in(const std::filesystem::path& folder) const {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file())
        write(entry.path().lexically_relative(folder).string(), bytes_of(entry.path()));
    }
  }

 private:
  static std::string bytes_of(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
  }

  // The space and the accent are on purpose: users' paths have them.
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("redoubt é " + std::to_string(std::random_device{}()));
};

}  // namespace redoubt
