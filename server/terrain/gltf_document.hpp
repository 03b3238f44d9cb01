// Opens a glTF or GLB file with TinyGLTF, leaving out its textures, animations and the like.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::terrain {

// The indices by which its parts refer to each other are not checked.
struct GltfDocument : tinygltf::Model {
  std::vector<bool> is_double_sided;  // by material
};

// The path names the file in errors, and its folder holds any buffers that it does not embed.
[[nodiscard]] Result<GltfDocument> open_gltf(std::string_view bytes,
                                             const std::filesystem::path& path);
// The files that hold the scene's buffers, whether or not they exist. A bad scene has none.
[[nodiscard]] std::vector<std::filesystem::path> buffer_files(std::string_view bytes,
                                                              const std::filesystem::path& path);

// An error here, and in all that reads a document, leaves its place to the caller.
template <class Part>
Result<const Part*> part_at(const std::vector<Part>& parts, int index, std::string_view what) {
  if (index >= 0 && index < std::ssize(parts)) return &parts[index];
  return fail({}, "there is no " + std::string(what) + " " + std::to_string(index));
}

// A member of an extension's object, or a null value.
inline const tinygltf::Value& member_of(const tinygltf::Value& object, const std::string& key) {
  static const tinygltf::Value kNull;
  return object.Has(key) ? object.Get(key) : kNull;
}

// The same, for an index or a size. It is -1 if it is not a whole number.
inline int integer_in(const tinygltf::Value& object, const std::string& key) {
  const tinygltf::Value& member = member_of(object, key);
  return member.IsInt() ? member.GetNumberAsInt() : -1;
}

inline const tinygltf::Value* extension_of(const tinygltf::ExtensionMap& extensions,
                                           const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? nullptr : &found->second;
}

}  // namespace redoubt::terrain
