#include "tests/fuzz/meshes.hpp"

#include "server/terrain/gltf_file.hpp"
#include "server/terrain/obj_file.hpp"
#include "tests/fuzz/sound_terrain.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::fuzz {
namespace {

bool is_sound(const Result<terrain::PlacedTerrain>& placed) {
  if (placed) check_sound(placed->terrain);
  return accepted(placed);
}

bool read_obj(std::string_view text) { return is_sound(terrain::parse_obj(text, "mesh.obj")); }

bool read_gltf(std::string_view bytes) {
  return is_sound(terrain::parse_gltf(bytes, "tests/fuzz/seeds/mesh.gltf"));
}

std::string word(std::size_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  return {reinterpret_cast<const char*>(&narrow), sizeof narrow};
}

// With the right lengths, from its JSON and then its buffer.
std::string glb_of(std::string_view bytes) {
  std::string chunks;
  for (const std::string_view piece : pieces_of(bytes)) {
    const std::string_view type(chunks.empty() ? "JSON" : "BIN", 4);
    chunks += word(piece.size()).append(type).append(piece);
  }
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

bool read_glb(std::string_view bytes) { return read_gltf(glb_of(bytes)); }

}  // namespace

std::vector<Reader> mesh_readers() {
  const std::string faces = fixture("tests/fuzz/seeds/faces.obj");
  const std::string scene = fixture("tests/fuzz/seeds/scene.gltf");
  const std::string chunks = joined(
      {replaced(scene, R"(, "uri": "scene%2Ebin")", ""), fixture("tests/fuzz/seeds/scene.bin")});
  return {
      {"obj",
       Form::text,
       read_obj,
       {fixture("tests/terrain/fixtures/bridge.obj"), faces, as_saved_on_windows(faces)}},
      {"gltf",
       Form::text,
       read_gltf,
       {fixture("tests/terrain/fixtures/yard.gltf"), scene, glb_of(chunks)}},
      {"glb", Form::text, read_glb, {chunks}},
  };
}

}  // namespace redoubt::fuzz
