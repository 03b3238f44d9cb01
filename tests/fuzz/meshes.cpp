#include "tests/fuzz/meshes.hpp"

#include "server/terrain/gltf_file.hpp"
#include "server/terrain/obj_file.hpp"
#include "tests/fuzz/valid_terrain.hpp"
#include "tests/support/inputs.hpp"
#include "tests/terrain/glb.hpp"
#include "tests/terrain/scene.hpp"

namespace redoubt::fuzz {
namespace {

bool is_valid(const Result<terrain::PlacedTerrain>& placed) {
  if (placed) check_sound(placed->terrain);
  return accepted(placed);
}

bool read_obj(std::string_view text) { return is_valid(terrain::parse_obj(text, "mesh.obj")); }

bool read_gltf(std::string_view bytes) {
  return is_valid(terrain::parse_gltf(bytes, "tests/fuzz/seeds/mesh.gltf"));
}

// With the right lengths, from its JSON and then its buffer.
std::string glb_of(std::string_view bytes) {
  std::vector<std::string_view> pieces = pieces_of(bytes);
  pieces.resize(2);
  return terrain::Glb{std::string(pieces[0]), std::string(pieces[1])}.file();
}

bool read_glb(std::string_view bytes) { return read_gltf(glb_of(bytes)); }

const std::vector<terrain::Glb>& packed_files() {
  static const std::vector<terrain::Glb> kFiles = [] {
    std::vector<terrain::Glb> files;
    for (const std::string name : {"draco", "draco_sequential", "draco_quantised", "meshopt",
                                   "meshopt_instances", "meshopt_normalised", "optimised"}) {
      files.push_back(
          terrain::Glb::split(fixture("tests/terrain/fixtures/packed/" + name + ".glb")));
    }
    return files;
  }();
  return kFiles;
}

// A byte that picks a packed file, and the compressed streams to put in it. The JSON stays whole,
// so that every input reaches a decoder.
bool read_streams(std::string_view bytes) {
  terrain::Glb glb = packed_files()[take<std::uint8_t>(bytes) % packed_files().size()];
  bytes.copy(glb.binary.data(), glb.binary.size());
  return read_gltf(glb.file());
}

}  // namespace

std::vector<Reader> mesh_readers() {
  const std::string faces = fixture("tests/fuzz/seeds/faces.obj");
  const std::string scene = fixture("tests/fuzz/seeds/scene.gltf");
  const std::string chunks = joined(
      {replaced(scene, R"(, "uri": "scene%2Ebin")", ""), fixture("tests/fuzz/seeds/scene.bin")});
  const std::string sky =
      terrain::Scene().level().box({-90, -90, -90}, {190, 90, 190}, terrain::Facing::inward).obj();
  std::vector<std::string> glbs{chunks};
  std::vector<std::string> streams;
  for (const terrain::Glb& glb : packed_files()) {
    glbs.push_back(joined({glb.json, glb.binary}));
    streams.push_back(static_cast<char>(streams.size()) + glb.binary);
  }
  return {
      {"obj",
       Form::text,
       read_obj,
       {fixture("tests/terrain/fixtures/bridge.obj"), faces, as_saved_on_windows(faces), sky}},
      {"gltf",
       Form::text,
       read_gltf,
       {fixture("tests/terrain/fixtures/yard.gltf"), scene, glb_of(chunks)}},
      {"glb", Form::text, read_glb, glbs},
      {"streams", Form::binary, read_streams, streams},
  };
}

}  // namespace redoubt::fuzz
