// An on-disk cache of baked textures, each named by a hash of its inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::map_images {

// One thread at a time may use it.
class TextureFolder {
 public:
  static constexpr std::uint64_t kMaxBytes = std::uint64_t{512} << 20U;

  // With an empty path it keeps nothing. The folder is made when it is first needed. It
  // removes the drafts that a crash has left there.
  explicit TextureFolder(std::filesystem::path path, std::uint64_t max_bytes = kMaxBytes);

  // Returns nullopt if the file is missing or damaged.
  [[nodiscard]] std::optional<std::vector<std::uint8_t>> find(std::uint64_t key) const;
  // Stores the texture, evicting the least recently used to make room.
  [[nodiscard]] Result<> keep(std::uint64_t key, std::span<const std::uint8_t> dds) const;

 private:
  std::filesystem::path path_;
  std::uint64_t max_bytes_;
};

}  // namespace redoubt::map_images
