#include "shared/core/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

namespace redoubt {
namespace {

std::string describe_size(std::uintmax_t bytes) {
  return bytes % kMebibyte == 0 ? fmt::format("{} MiB", bytes / kMebibyte)
                                : fmt::format("{} bytes", bytes);
}

}  // namespace

Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  namespace fs = std::filesystem;
  const std::string place = path.string();
  const auto unreadable = [&](std::error_code reason) {
    return fail(place, "cannot read the file: " + reason.message());
  };

  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found) return fail(place, "no such file");
  if (error) return unreadable(error);
  if (type == fs::file_type::directory) return fail(place, "this is a directory, not a file");
  // A pipe or a device has no size, and reading one may never end.
  if (type != fs::file_type::regular) return fail(place, "this is not a plain file");

  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return unreadable(error);
  if (size == 0) return fail(place, "the file is empty");
  if (size > max_bytes) {
    return fail(place, fmt::format("the file is too large: {}, and the limit is {}",
                                   describe_size(size), describe_size(max_bytes)));
  }

  std::ifstream stream(path, std::ios::binary);
  if (!stream) return unreadable({errno, std::generic_category()});
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    return fail(place, "the file ended early while it was being read");
  }
  return bytes;
}

Result<> write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream stream(path, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (stream) return {};
  return fail(path.string(), "cannot write the file: " + std::generic_category().message(errno));
}

}  // namespace redoubt
