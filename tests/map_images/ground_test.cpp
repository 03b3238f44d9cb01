#include <gmock/gmock.h>

#include "server/content/content.hpp"
#include "server/map_images/ground_bake.hpp"
#include "server/map_images/ground_paint.hpp"
#include "server/terrain/ground_image.hpp"
#include "server/texture/encoder.hpp"
#include "shared/core/hash.hpp"
#include "tests/map_images/yard.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/terrains.hpp"
#include "tests/texture/pictures.hpp"

namespace redoubt::map_images {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using texture::Bytes;
using texture::Image;
using texture::Pixel;
using texture::Size;

// Over the square metre round a point.
Colour colour_at(const Image& image, Vec2 size_m, Vec2 point) {
  Colour sum{};
  for (int i = 0; i < 25; ++i) {
    const int row = i / 5;
    const Vec2 at =
        point + Vec2{static_cast<float>((i % 5) - 2), static_cast<float>(row - 2)} * 0.2F;
    const Pixel pixel = pixel_of(image, static_cast<int>(at.x / size_m.x * image.size.width),
                                 static_cast<int>(at.z / size_m.z * image.size.height));
    sum += Colour(pixel[0], pixel[1], pixel[2]);
  }
  return sum / 25.0F;
}

bool is_earth(Colour colour) { return colour.r > colour.g + 10; }
bool is_grass(Colour colour) { return colour.g > colour.r + 10; }

Image painted(const GroundPlan& plan) {
  SerialFork fork;
  return paint_ground(plan, {128, 128}, fork);
}

std::vector<fs::path> files_in(const std::string& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

TEST(GroundPaint, ARoadFollowsTheRouteAndABlockCastsShade) {
  const GroundTexture baked =
      bake_texture(ground_of(yard_text()), {}, 4096, TextureFolder({})).value();
  const Image image = texture::top_level(baked.dds);
  EXPECT_TRUE(baked.painted);
  ASSERT_EQ(image.size, (Size{256, 128}));
  for (const float x : {6.0F, 18.0F, 30.0F, 42.0F}) {
    EXPECT_TRUE(is_earth(colour_at(image, {48, 24}, {x, 12}))) << x;
    EXPECT_TRUE(is_grass(colour_at(image, {48, 24}, {x, 22}))) << x;
  }
  EXPECT_LT(colour_at(image, {48, 24}, {24, 2.5F}).g, 0.9F * colour_at(image, {48, 24}, {24, 6}).g);
}

TEST(GroundPaint, ARouteOverABridgeLeavesNoRoadUnderIt) {
  const terrain::Terrain terrain = test::overpass();
  const terrain::Dressing dressing;
  const auto under_route_at = [&](float y) {
    GroundPlan plan{terrain, dressing, {}, {{}}};
    for (int x = 30; x < 58; x += 2) plan.routes[0].emplace_back(x, y, 32);
    return colour_at(painted(plan), {64, 64}, {44, 32});
  };
  EXPECT_TRUE(is_grass(under_route_at(4)));
  EXPECT_FALSE(is_grass(under_route_at(0)));
}

TEST(GroundPaint, SlopesAreStonyAndFloorsThatOverlapArePaved) {
  const terrain::Dressing dressing;
  terrain::Terrain hill = terrain::flat_ground({64, 64});
  terrain::level_ground(hill, {{0, 14, 0}, {0, 14, 64}, 40, 16});
  EXPECT_FALSE(is_grass(colour_at(painted({hill, dressing}), {64, 64}, {28, 32})));
  EXPECT_TRUE(is_grass(colour_at(painted({hill, dressing}), {64, 64}, {56, 32})));

  terrain::Terrain storeys = test::overpass();
  storeys.ground = {};
  storeys.mesh.vertices.insert(storeys.mesh.vertices.end(),
                               {{0, 0, 0}, {0, 0, 64}, {64, 0, 64}, {64, 0, 0}});
  storeys.mesh.triangles.insert(storeys.mesh.triangles.end(), {{6, 7, 8}, {6, 8, 9}});
  EXPECT_FALSE(is_grass(colour_at(painted({storeys, dressing}), {64, 64}, {44, 32})));
  EXPECT_TRUE(is_grass(colour_at(painted({storeys, dressing}), {64, 64}, {44, 10})));
}

// Hosts' caches hold what earlier versions painted. When this changes, raise kBakeVersion.
TEST(GroundPaint, EachThemeIsPaintedAsThisVersionAlwaysHas) {
  terrain::Terrain terrain = test::crags(24, 1);
  terrain.blocks.push_back(test::cell_box({3, 8}));
  std::vector<Vec3> route(9);
  for (int i = 0; i < 9; ++i) route[i] = terrain.ground.corner(5, 2 + i);
  std::uint64_t hash = 0;
  for (const char* theme : {"grass", "desert", "snow", "ash"}) {
    const terrain::Dressing dressing{.theme = theme, .props = {{"pine", {18, 0, 18}}}};
    const Image image = painted({terrain, dressing, {route[0]}, {route}});
    hash = hash_bytes(std::as_bytes(std::span(image.rgb)), hash);
  }
  EXPECT_EQ(std::pair(kBakeVersion, hash),
            std::pair(std::uint64_t{1}, std::uint64_t{0xE0558D7F0D9515A7U}));
}

TEST(GroundBake, AMapsOwnImageIsStretchedToPowersOfTwoWithinTheLimit) {
  const ScratchFolder folder;
  const Image own =
      texture::picture({1100, 20}, [](int x, int) { return Pixel{x < 550 ? 255 : 0, 0, 0}; });
  const fs::path path = folder.write("own.png", png_of(own));
  const GroundTexture baked =
      bake_texture(ground_of(yard_text()), read_ground_image(path).get(), 1024, TextureFolder({}))
          .value();
  const Image image = texture::top_level(baked.dds);
  EXPECT_FALSE(baked.painted);
  ASSERT_EQ(image.size, (Size{1024, 16}));
  EXPECT_EQ(pixel_of(image, 511, 15), (Pixel{255, 0, 0}));
  EXPECT_EQ(pixel_of(image, 512, 0), (Pixel{0, 0, 0}));

  folder.write("own.png", "no longer a picture");
  EXPECT_TRUE(
      bake_texture(ground_of(yard_text()), read_ground_image(path).get(), 1024, TextureFolder({}))
          .value()
          .painted);
}

TEST(GroundBake, TheCacheGoesByContentAndSurvivesDamage) {
  const ScratchFolder scratch;
  const TextureFolder folder(scratch.path("cache"));
  const host::LoadedMap yard = ground_of(yard_text());
  std::stop_source stopped;  // so that only the cache can answer
  stopped.request_stop();
  const auto is_cached = [&](const host::LoadedMap& ground, const fs::path& image = {}) {
    return bake_texture(ground, read_ground_image(image).get(), 1024, folder, stopped.get_token())
        .has_value();
  };
  EXPECT_FALSE(is_cached(yard));
  const Bytes dds = bake_texture(yard, {}, 1024, folder).value().dds;
  EXPECT_TRUE(is_cached(ground_of(yard_text("# a remark"))));
  EXPECT_FALSE(is_cached(ground_of(yard_text("theme = 'snow'"))));

  const std::string name = "cache/" + files_in(scratch.path("cache")).at(0).filename().string();
  std::string file = scratch.read(name);
  file[500] = static_cast<char>(file[500] + 1);
  scratch.write(name, file);
  EXPECT_FALSE(is_cached(yard));
  EXPECT_TRUE(bake_texture(yard, {}, 1024, folder).value().dds == dds);

  const fs::path image = scratch.write("own.png", png_of(Image({8, 8})));
  EXPECT_TRUE(bake_texture(yard, read_ground_image(image).get(), 1024, folder));
  EXPECT_TRUE(is_cached(yard, image));
  scratch.write("own.png", png_of(texture::assorted_blocks({8, 8}, 1)));
  EXPECT_FALSE(is_cached(yard, image));
}

TEST(GroundBake, ADraftThatACrashLeftIsRemovedButNotTheHostsOwnFile) {
  const ScratchFolder scratch;
  const std::string draft = scratch.write("00000000000000aa-00000000000000bb.dds.part", "x");
  const std::string own = scratch.write("notes.part", "x");
  const TextureFolder folder(scratch.path());
  EXPECT_FALSE(fs::exists(draft));
  EXPECT_TRUE(fs::exists(own));
}

TEST(GroundBake, AFolderThatCannotBeWrittenCostsOnlyTheCache) {
  const ScratchFolder scratch;
  EXPECT_TRUE(
      bake_texture(ground_of(yard_text()), {}, 1024, TextureFolder(scratch.write("file", "#"))));
}

TEST(TextureFolder, TheLongestUnusedMakeRoomAndOtherFilesStay) {
  const ScratchFolder scratch;
  SerialFork fork;
  const Bytes dds = encode_dds(Image({8, 8}), {}, fork).value();
  const TextureFolder folder(scratch.path(), 2 * dds.size());
  ASSERT_TRUE(folder.keep(1, dds) && folder.keep(2, dds));
  scratch.write("mine.dds", std::string(1000, '#'));
  for (const fs::path& path : files_in(scratch.path())) {
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
  }
  EXPECT_EQ(folder.find(1), dds);
  ASSERT_TRUE(folder.keep(3, dds));
  EXPECT_TRUE(folder.find(1) && folder.find(3));
  EXPECT_FALSE(folder.find(2));
  EXPECT_EQ(scratch.read("mine.dds").size(), 1000);
}

TEST(GroundImage, ItMustBeAPictureInTheMapsFolderAndIsNoMapItself) {
  const ScratchFolder folder;
  const auto map_with = [&](const std::string& name) {
    return folder.write("maps/yard.toml", yard_text("ground_image = '" + name + "'"));
  };
  const auto problem = [&](const std::string& name) {
    return problem_of(terrain::load_map(map_with(name)));
  };
  folder.write("private.png", "#");
  EXPECT_THAT(problem("art/../../private.png"), HasSubstr("is outside the map's folder"));
  EXPECT_THAT(problem(folder.path("private.png")), HasSubstr("is outside the map's folder"));
  EXPECT_THAT(problem("lawn.gif"), HasSubstr("is not a .png, .jpg or .jpeg file"));
  EXPECT_THAT(problem("lawn.png"), HasSubstr("yard.toml:2: there is no file"));

  const fs::path lawn = folder.write("maps/lawn.png", "#");
  EXPECT_EQ(problem(".\\lawn.png"), "no problem");
  EXPECT_EQ(terrain::ground_image_of(map_with("lawn.png")), lawn);
  EXPECT_EQ(content::list_folder(folder.path("maps"), content::FileKind::map).value().size(), 1);
  EXPECT_EQ(terrain::ground_image_of("meadow"), fs::path());
}

}  // namespace
}  // namespace redoubt::map_images
