#include "server/terrain/gltf_file.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "server/terrain/map_file.hpp"
#include "shared/core/file.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/terrain/glb.hpp"

namespace redoubt::terrain {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

// A square of 10 m that faces up, in an embedded buffer.
std::string yard_text() { return read_file("tests/terrain/fixtures/yard.gltf", kMebibyte).value(); }

// The yard, with the value at each JSON pointer replaced.
Json yard(std::initializer_list<std::pair<const char*, const char*>> changes = {}) {
  Json document = Json::parse(yard_text());
  for (const auto& [where, value] : changes)
    document[Json::json_pointer(where)] = Json::parse(value);
  return document;
}

const std::string kCorners = bytes_of<float>({0, 0, 0, 0, 0, 10, 10, 0, 10, 10, 0, 0});
const std::string kBuffer = kCorners + bytes_of<std::uint16_t>({0, 1, 2, 0, 2, 3});

std::string glb(Json document, const std::string& binary = kBuffer) {
  document["buffers"] = Json::array({{{"byteLength", binary.size()}}});
  return Glb{document.dump(), binary}.file();
}

PlacedTerrain read_scene(const std::string& bytes) {
  Result<PlacedTerrain> placed = parse_gltf(bytes, "a.gltf");
  EXPECT_EQ(problem_of(placed), "no problem");
  return std::move(placed).value();
}

std::string problem_with(const char* where, const char* value) {
  return problem_of(parse_gltf(yard({{where, value}}).dump(), "a.gltf"));
}

// What faces down counts against it.
float floor_area_m2(const Mesh& mesh) {
  float area_m2 = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::vector<Vec3>& at = mesh.vertices;
    area_m2 += glm::cross(at[b] - at[a], at[c] - at[a]).y / 2;
  }
  return area_m2;
}

TEST(Gltf, EmbeddedBinaryAndSeparateBuffersGiveTheSameMesh) {
  const Mesh embedded = read_scene(yard_text()).terrain.mesh;
  EXPECT_EQ(floor_area_m2(embedded), 100);
  const ScratchFolder folder;
  folder.write("data/la cour+é.bin", kBuffer);
  folder.write("100% cour.bin", kBuffer + "more");
  const Json unescaped = yard({{"/buffers/0/uri", R"("100% cour.bin")"}});
  const Json separate = yard({{"/buffers/0/uri", R"("data/la%20cour+%C3%A9.bin")"}});
  for (const std::string& path :
       {folder.write("a.GLB", glb(yard())), folder.write("b.gltf", separate.dump()),
        folder.write("c.gltf", unescaped.dump())}) {
    const Mesh mesh = load_map(path).value().terrain.mesh;
    EXPECT_EQ(mesh.vertices, embedded.vertices);
    EXPECT_EQ(mesh.triangles, embedded.triangles);
  }
}

TEST(Gltf, ANodeIsScaledTurnedAndMovedAndThenItsParentIs) {
  const PlacedTerrain placed = read_scene(yard({{"/nodes", R"([
      {"matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 100,1,0,1], "children": [1]},
      {"mesh": 0, "scale": [3,1,1], "rotation": [0,0.70710678,0,0.70710678], "translation": [0,2,5]}
  ])"}})
                                              .dump());
  EXPECT_NEAR(placed.terrain.size_m.x, 20, 1e-4);
  EXPECT_NEAR(placed.terrain.size_m.z, 60, 1e-4);
  EXPECT_NEAR(placed.placement.origin.x, 100, 1e-4);
  EXPECT_NEAR(placed.placement.origin.z, -50, 1e-4);
  EXPECT_NEAR(placed.terrain.mesh.vertices[0].y, 5, 1e-4);
}

TEST(Gltf, EveryMeshOfTheDefaultSceneIsReadAndAMirroredOneStillFacesUp) {
  Json document = yard({{"/scene", "1"},
                        {"/scenes", R"([{"nodes": [3]}, {"nodes": [0, 1, 2]}])"},
                        {"/nodes", R"([{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]},
                                       {"mesh": 1, "translation": [0, 0, 10]},
                                       {"mesh": 0, "translation": [500, 0, 0]}])"}});
  document["meshes"].push_back(Json(document["meshes"][0]));
  const Terrain terrain = read_scene(document.dump()).terrain;
  EXPECT_EQ(terrain.size_m, (Vec2{20, 20}));
  EXPECT_EQ(floor_area_m2(terrain.mesh), 300);
}

TEST(Gltf, EveryWayOfListingCornersGivesTheSquare) {
  const auto area_m2 = [](const Json& document, const std::string& binary) {
    return floor_area_m2(read_scene(glb(document, binary)).terrain.mesh);
  };
  EXPECT_EQ(
      area_m2(yard({{"/accessors/1/componentType", "5125"}, {"/bufferViews/1/byteLength", "24"}}),
              kCorners + bytes_of<std::uint32_t>({0, 1, 2, 0, 2, 3})),
      100);
  EXPECT_EQ(area_m2(yard({{"/accessors/1/componentType", "5121"},
                          {"/accessors/1/count", "4"},
                          {"/bufferViews/1/byteLength", "4"},
                          {"/meshes/0/primitives/0/mode", "5"}}),
                    kCorners + bytes_of<std::uint8_t>({1, 2, 0, 3})),
            100);
  EXPECT_EQ(
      area_m2(yard({{"/meshes/0/primitives/0", R"({"attributes": {"POSITION": 0}, "mode": 6})"},
                    {"/accessors/0/byteOffset", "4"},
                    {"/bufferViews/0", R"({"buffer": 0, "byteLength": 64, "byteStride": 16})"}}),
              bytes_of<float>({7, 0, 0, 0, 7, 0, 0, 10, 7, 10, 0, 10, 7, 10, 0, 0})),
      100);
}

TEST(Gltf, MissingTexturesAndExtensionsForLooksDoNotMatter) {
  const Json document =
      yard({{"/images", R"([{"uri": "lost.png"}])"},
            {"/materials", R"([{"extensions": {"ACME_toon": {}}}])"},
            {"/extensionsRequired", R"(["KHR_texture_transform", "KHR_techniques_webgl",
                                  "EXT_texture_webp", "GODOT_single_root", "ACME_toon"])"}});
  EXPECT_EQ(floor_area_m2(read_scene(document.dump()).terrain.mesh), 100);
}

TEST(Gltf, AHiddenNodeAndItsChildrenAreNotTerrain) {
  const Json document = yard({{"/extensionsRequired", R"(["KHR_node_visibility"])"},
                              {"/scenes/0/nodes", "[0, 1]"},
                              {"/nodes", R"([
      {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}},
      {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0}])"}});
  EXPECT_EQ(floor_area_m2(read_scene(document.dump()).terrain.mesh), 100);
}

TEST(Gltf, ASparseAccessorReplacesElementsOfItsViewOrOfZeros) {
  const auto area_m2 = [](bool has_view) {
    Json document =
        yard({{"/accessors/0/sparse", R"({"count": 2, "values": {"bufferView": 2, "byteOffset": 4},
                              "indices": {"bufferView": 2, "componentType": 5121}})"},
              {"/bufferViews/2", R"({"buffer": 0, "byteOffset": 60, "byteLength": 28})"}});
    if (!has_view) document["accessors"][0].erase("bufferView");
    const std::string sparse =
        bytes_of<std::uint8_t>({2, 3, 0, 0}) + bytes_of<float>({30, 0, 10, 30, 0, 0});
    return floor_area_m2(read_scene(glb(document, kBuffer + sparse)).terrain.mesh);
  };
  EXPECT_EQ(area_m2(true), 300);
  EXPECT_EQ(area_m2(false), 150);
}

TEST(Gltf, ADoubleSidedMaterialMakesAFloorOfAFaceThatPointsDown) {
  const auto area_m2 = [](const char* material) {
    const Json document = yard({{"/nodes/0/rotation", "[1, 0, 0, 0]"},
                                {"/meshes/0/primitives/0/material", material},
                                {"/materials", R"([{}, {"doubleSided": true}])"}});
    return floor_area_m2(read_scene(document.dump()).terrain.mesh);
  };
  EXPECT_EQ(area_m2("0"), -100);
  EXPECT_EQ(area_m2("1"), 100);
}

TEST(Gltf, AFaultIsNamed) {
  EXPECT_EQ(
      problem_with("/extensionsRequired", R"(["ACME_voxels"])"),
      R"(a.gltf: the file needs the extension "ACME_voxels", which is not read; export it without that)");
  EXPECT_EQ(problem_with("/asset/version", R"("1.0")"), "a.gltf: this is not a glTF 2.0 file");
  EXPECT_EQ(problem_with("/nodes/0/mesh", "4"), "a.gltf: in node \"Yard\", there is no mesh 4");
  EXPECT_THAT(problem_with("/nodes/0/children", "[0]"), HasSubstr("the scene loops"));
  EXPECT_THAT(problem_with("/nodes/0/scale", "[1]"), HasSubstr("wrong count of numbers"));
  EXPECT_THAT(problem_with("/nodes/0/scale", "[1e308, 1, 1]"), HasSubstr("not a number"));
  EXPECT_THAT(problem_with("/nodes/0/scale", "[300, 1, 1]"), HasSubstr("3000 by 10 m"));
  EXPECT_THAT(problem_with("/accessors/0/count", "3"), HasSubstr("there is no vertex 3"));
  EXPECT_THAT(problem_with("/accessors/0/count", "4611686018427387905"),
              HasSubstr("6000000 vertices"));
  EXPECT_THAT(problem_with("/accessors/0/count", "5"), HasSubstr("past the end"));
  EXPECT_THAT(problem_with("/bufferViews/1/byteOffset", "50"), HasSubstr("past the end"));
  EXPECT_THAT(problem_with("/buffers/0/byteLength", "1e308"), HasSubstr("60 of its 1e+308 bytes"));
  EXPECT_EQ(problem_with("/buffers/0/byteLength", "56"), "no problem");
  EXPECT_THAT(problem_with("/meshes/0/primitives/0/mode", "1"), HasSubstr("has no triangles"));
  EXPECT_THAT(problem_of(parse_gltf(replaced(yard_text(), "\"scenes\"", "scenes"), "a.gltf")),
              testing::StartsWith("a.gltf:4: not valid JSON"));
}

TEST(Gltf, ABufferComesOnlyFromTheFilesOwnFolder) {
  const ScratchFolder folder;
  const std::string outside = folder.write("outside.bin", kBuffer);
  folder.write("maps/short.bin", kCorners);
  const auto problem_at = [&](const std::string& uri) {
    Json document = yard();
    document["buffers"][0]["uri"] = uri;
    return problem_of(parse_gltf(document.dump(), folder.path("maps/a.gltf")));
  };
  for (const std::string& uri : std::vector<std::string>{
           outside, "file://" + outside, "../outside.bin", "a/%2E%2E/..\\outside.bin"}) {
    EXPECT_THAT(problem_at(uri), HasSubstr("is outside the file's folder"));
  }
  EXPECT_THAT(problem_at("lost.bin"), HasSubstr("its buffer \"lost.bin\": no such file"));
  EXPECT_THAT(problem_at("short.bin"),
              HasSubstr("\"short.bin\" is cut off: it has 48 of its 60 bytes"));
}

TEST(Gltf, AFileCutOffAnywhereSaysSo) {
  for (const std::string& whole : {glb(yard()), yard().dump()}) {
    for (std::size_t size = 4; size < whole.size(); ++size) {
      ASSERT_THAT(problem_of(parse_gltf(whole.substr(0, size), "a")), HasSubstr("cut off")) << size;
    }
  }
}

TEST(Gltf, ASceneOrADocumentPastTheLimitsIsRefused) {
  constexpr std::size_t kIndices = 3 * (kMaxTriangles + 1);
  Json document = yard({{"/accessors/1/componentType", "5121"}});
  document["accessors"][1]["count"] = document["bufferViews"][1]["byteLength"] = kIndices;
  EXPECT_THAT(problem_of(parse_gltf(glb(document, kCorners + std::string(kIndices, 0)), "a")),
              HasSubstr("more than 2000000 triangles"));
  EXPECT_EQ(problem_of(parse_gltf(std::string(100'000, '['), "a")),
            "a: the JSON is nested more than 64 deep");
}

TEST(Gltf, ADamagedFileGivesASoundMeshOrAnError) {
  Random random(1);
  for (const std::string& whole : {glb(yard()), yard().dump()}) {
    for (int i = 0; i < 2000; ++i) {
      const Result<PlacedTerrain> placed = parse_gltf(damaged(whole, random), "a");
      if (!placed) {
        ASSERT_THAT(placed.error().place, testing::StartsWith("a"));
        continue;
      }
      for (const auto& triangle : placed->terrain.mesh.triangles) {
        for (const std::uint32_t corner : triangle) {
          ASSERT_TRUE(placed->terrain.contains(flat(placed->terrain.mesh.vertices.at(corner))));
        }
      }
    }
  }
}

}  // namespace
}  // namespace redoubt::terrain
