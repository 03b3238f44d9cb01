// Opens a glTF or GLB file, with its buffers and without its materials, images or animations.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::terrain {

// The path names the file in errors, and its folder holds any buffers that it does not embed. The
// indices by which the document's parts refer to each other are not checked.
[[nodiscard]] Result<tinygltf::Model> open_gltf(std::string_view bytes,
                                                const std::filesystem::path& path);

}  // namespace redoubt::terrain
