#include "server/terrain/obj_file.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/inputs.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::string_view kSquare = "v -5 1 10\nv -5 1 14\nv 3 1 14\nv 3 1 10\nf 1 2 3 4\n";

Terrain read_obj(std::string_view text) { return parse_obj(text, "a.obj").value().terrain; }

std::string problem_with_obj(std::string_view from, std::string_view to) {
  return problem_of(parse_obj(replaced(kSquare, from, to), "a.obj"));
}

// Seen from above; a triangle that faces down counts as negative.
std::vector<float> areas_of(const Mesh& mesh) {
  std::vector<float> areas;
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto& at = mesh.vertices;
    areas.push_back(glm::cross(at[b] - at[a], at[c] - at[a]).y / 2);
  }
  return areas;
}

TEST(Obj, EveryWayOfWritingASquareGivesItAtTheOrigin) {
  for (const std::string& text : {
           std::string(kSquare),
           as_saved_on_windows(kSquare),
           replaced(kSquare, "3 4\n", "3 4"),
           "o \x95\\\n" + std::string(kSquare),
           replaced(kSquare, "f 1 2 3 4", "f -4 -3 -2 -1 # a floor"),
           replaced(kSquare, "f 1 2 3 4", "vt 0 0\nvn 0 1 0\ns off\nf\t1/1/1  2/1/1 3//1 4/1"),
           replaced(kSquare, "f 1 2 3 4", "f 1 2 \\\n  3 4"),
           replaced(kSquare, "f 1 2 3 4", "v 900 0 900\nf 1 2 3\nl 1 5\nf 1 3 4"),
           replaced(kSquare, "f 1 2 3 4", "f 1 2\nf 3\nf 1 2 3 4"),
           replaced(kSquare, "v -5 1 10", "# cr\xE9\xE9 en 3.1\nv -5,00 1,0 0,1e2"),
           replaced(kSquare, "v -5 1 10", "mtllib absent.mtl\nusemtl x\nv -5e0 +1 10. 1 0 0"),
       }) {
    const Terrain terrain = read_obj(text);
    EXPECT_EQ(terrain.size_m, (Vec2{8, 4})) << text;
    EXPECT_EQ(terrain.mesh.vertices,
              (std::vector<Vec3>{{0, 1, 0}, {0, 1, 4}, {8, 1, 4}, {8, 1, 0}}));
    EXPECT_EQ(areas_of(terrain.mesh), (std::vector<float>{16, 16})) << text;
  }
}

TEST(Obj, ASurveysCoordinatesKeepTheirPrecision) {
  const Terrain terrain =
      read_obj("v 5000000.01 0 7e6\nv 5000000.01 0 7000002\nv 5000003.02 0 7e6\nf 1 2 3\n");
  EXPECT_FLOAT_EQ(terrain.size_m.x, 3.01F);
}

TEST(Obj, AConcaveFaceIsCoveredExactlyFromWhicheverCornerItStarts) {
  const std::string u_shape =
      "v 0 0 0\nv 0 0 6\nv 2 0 6\nv 2 0 2\nv 4 0 2\nv 4 0 6\nv 6 0 6\nv 6 0 0\nv 3 0 0\nf";
  for (int start = 0; start < 9; ++start) {
    std::string text = u_shape;
    for (int i = 0; i < 9; ++i) text += fmt::format(" {}", ((start + i) % 9) + 1);
    float total = 0;
    for (const float area : areas_of(read_obj(text).mesh)) {
      EXPECT_GE(area, 0) << text;
      total += area;
    }
    EXPECT_EQ(total, 28) << text;
  }
}

TEST(Obj, AFaultIsNamedWithItsLine) {
  EXPECT_EQ(problem_with_obj("3 1 14", "3 nan 14"),
            "a.obj:3: the coordinate \"nan\" is not a number");
  EXPECT_EQ(problem_with_obj("3 1 14", "3,1,14"),
            "a.obj:3: the coordinate \"3,1,14\" is not a number");
  EXPECT_TRUE(
      problem_with_obj("3 1 14", "3.5 1,240 14")
          .starts_with("a.obj:3: at \"1,240\", the file mixes decimal commas and decimal points"));
  EXPECT_EQ(problem_with_obj("3 1 14", "3 1"), "a.obj:3: a vertex needs three coordinates");
  EXPECT_EQ(problem_with_obj("2 3 4\n", "2"),
            "a.obj:5: a face needs at least three corners; the file seems to be cut off");
  EXPECT_EQ(problem_with_obj("2 3 4", "2 x"), "a.obj:5: \"x\" is not a vertex's number");
  for (const std::string index : {"0", "5", "-5"}) {
    EXPECT_EQ(problem_with_obj("2 3 4", "2 " + index),
              "a.obj:5: there is no vertex " + index +
                  ": they count from 1, and 4 come before this face");
  }
}

TEST(Obj, AMeshPastTheLimitsIsRefused) {
  EXPECT_TRUE(
      problem_with_obj("3 1 14", "3000 1 14").starts_with("a.obj: the mesh is 3005 by 4 m"));
  std::string corners;
  for (int i = 0; i < 512; ++i) corners += " 1";
  EXPECT_TRUE(problem_with_obj(" 2 3 4", corners).starts_with("a.obj:5: a face has more than 512"));
}

TEST(Obj, AFileCutOffAnywhereIsRefused) {
  const std::string text = replaced(kSquare, "1 2 3 4", "1/1/1 2/2/2 3/3/3 4/4/4");
  for (std::size_t size = 0; size + 1 < text.size(); ++size) {
    EXPECT_NE(problem_of(parse_obj(text.substr(0, size), "a.obj")).find("cut off"),
              std::string::npos)
        << text.substr(0, size);
  }
}

TEST(Obj, ACutBetweenLinesShowsInTheVerticesThatNoFaceReaches) {
  std::string text(kSquare);
  for (int i = 0; i < 64; ++i) text += "v 0 0 0\n";
  EXPECT_TRUE(parse_obj(text, "a.obj"));
  text += "v 0 0 0\n";
  EXPECT_EQ(problem_of(parse_obj(text, "a.obj")),
            "a.obj: the file seems to be cut off: no face uses its last 65 vertices; if it is "
            "whole, delete its loose vertices");
  EXPECT_TRUE(parse_obj(text + "l 5 69\n", "a.obj"));
}

TEST(Obj, ADamagedFileGivesASoundMeshOrAnError) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const Result<PlacedTerrain> placed = parse_obj(damaged(kSquare, random), "a.obj");
    if (!placed) continue;
    const Terrain& terrain = placed->terrain;
    for (const auto& triangle : terrain.mesh.triangles) {
      for (const std::uint32_t corner : triangle) {
        const Vec3 at = terrain.mesh.vertices.at(corner);
        ASSERT_TRUE(at.x >= 0 && at.z >= 0 && at.x <= terrain.size_m.x && at.z <= terrain.size_m.z);
      }
    }
  }
}

}  // namespace
}  // namespace redoubt::terrain
