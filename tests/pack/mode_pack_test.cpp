#include "server/pack/mode_pack.hpp"

#include <gmock/gmock.h>

#include <random>

#include "protocol/mode_pack_generated.h"
#include "server/pack/collect.hpp"
#include "server/pack/extracted_pack.hpp"
#include "server/store/compression.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/small_mode.hpp"

namespace redoubt::pack {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

ModePack siege() {
  return {"defense",
          "rules/siege.toml",
          {"maps/ford.toml"},
          {{"rules/siege.toml", test::small_rules("Siege")},
           {"maps/ford.toml", test::map_on("ground/ford.map")},
           {"maps/ground/ford.map", test::flat_grid(32)}}};
}

template <class T>
std::string problem_of(const Result<T>& result) {
  return result ? "none" : result.error().message();
}

std::string problem_in(const ModePack& pack) { return problem_of(decode(encode(pack), "a.rdm")); }

std::string framed(store::ByteView plain) {
  store::Bytes file = store::file_header({"mode pack", "RDMO", 1});
  store::append_record(file, store::compress(plain));
  return {file.begin(), file.end()};
}

TEST(ModePack, VersionOneStillOpens) {
  const ModePack pack = read_pack("tests/pack/fixtures/siege_v1.rdm").value();
  EXPECT_EQ(pack.game, "defense");
  EXPECT_EQ(pack.rules, "rules/siege.toml");
  EXPECT_THAT(pack.maps, ElementsAre("maps/ford.toml"));
  EXPECT_EQ(pack.files.at("maps/ground/ford.map"), test::flat_grid(32));
  EXPECT_THAT(pack.files.at("rules/siege.toml"), HasSubstr("Hold the ford"));
}

TEST(ModePack, RandomFilesComeBackAndNoChangedOrMissingByteGoesUnnoticed) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    ModePack pack = siege();
    for (unsigned i = random() % 4; i > 0; --i) {
      std::string& bytes = pack.files["maps/é " + std::to_string(random())];
      for (unsigned n = random() % 300; n > 0; --n) bytes += static_cast<char>(random());
    }
    std::string bytes = encode(pack);
    ASSERT_TRUE(decode(bytes, "") == pack);
    EXPECT_FALSE(decode(bytes.substr(0, random() % bytes.size()), ""));
    EXPECT_FALSE(decode(bytes + '\0', ""));
    char& byte = bytes[random() % bytes.size()];
    byte = static_cast<char>(byte ^ static_cast<char>(1 + (random() % 255)));
    EXPECT_FALSE(decode(bytes, ""));
  }
}

TEST(ModePack, EachKindOfBadFileIsNamed) {
  std::string bytes = encode(siege());
  EXPECT_EQ(problem_of(decode("PK\3\4 a zip file", "a.rdm")),
            "a.rdm: this is not a Redoubt mode pack");
  EXPECT_THAT(problem_of(decode(bytes.substr(0, 40), "a.rdm")), HasSubstr("damaged or cut off"));
  bytes[4] = 2;
  EXPECT_THAT(problem_of(decode(bytes, "a.rdm")), HasSubstr("has version 2, and this program"));

  ModePack pack = siege();
  pack.maps.emplace_back("maps/gone.toml");
  EXPECT_THAT(problem_in(pack), HasSubstr("lacks its map \"maps/gone.toml\""));
  pack.rules = "/etc/rules.toml";
  EXPECT_THAT(problem_in(pack), HasSubstr("lacks its rules"));
}

TEST(ModePack, NoPathLeavesItsFolderOnAnySystem) {
  for (const char* path : {"../a", "maps/../../a", "/a", "maps//a", "maps/a/", "maps\\..\\..\\a",
                           "maps/c:a", "maps/.hidden", "maps/a.", "maps/NUL.txt", "maps/com1",
                           "maps/a\n", "maps/\xff", "admin.token", "modes/a.rdm", ""}) {
    ModePack pack = siege();
    pack.files[path] = "x";
    EXPECT_THAT(problem_in(pack), HasSubstr("cannot hold the path")) << path;
  }
  ModePack pack = siege();
  pack.files["maps/FORD.toml"] = "x";
  EXPECT_THAT(problem_in(pack), HasSubstr("only in letter case"));
}

TEST(ModePack, ASmallFileCannotSwellPastTheLimit) {
  EXPECT_THAT(problem_of(decode(framed(store::Bytes(kMaxPackBytes + 1)), "")),
              HasSubstr("more than 64 MiB"));

  flatbuffers::FlatBufferBuilder builder;
  const auto name = builder.CreateString("rules/a.toml");
  const auto bytes = builder.CreateVector(store::Bytes(kMebibyte));
  const auto files =
      builder.CreateVector(std::vector(kMaxFiles, stored::CreatePackedFile(builder, name, bytes)));
  const auto maps = builder.CreateVector(std::vector{name});
  const auto root = stored::CreateModePack(builder, name, name, maps, files);
  EXPECT_THAT(problem_of(decode(framed(store::finish(builder, root)), "")),
              HasSubstr("at most 16 maps, 128 files and 64 MiB"));
}

TEST(ModePack, ItsFilesMayNameOnlyEachOther) {
  const ScratchFolder folder;
  const std::string outside = folder.write("private.map", test::flat_grid(32));
  for (const std::string& terrain : {outside, std::string("../../private.map")}) {
    ModePack pack = siege();
    pack.files["maps/ford.toml"] = test::map_on(terrain);
    EXPECT_THAT(problem_of(ExtractedPack::extract(pack, "a.rdm")),
                testing::AllOf(testing::StartsWith("a.rdm"),
                               HasSubstr("\"private.map\", which is not in the pack")));
  }
}

TEST(ModePack, WritingItOutReplacesNothing) {
  const ScratchFolder folder;
  folder.write("rules/siege.toml", "my own work");
  EXPECT_THAT(problem_of(write_files(siege(), folder.path())), HasSubstr("another file"));
  EXPECT_EQ(folder.read("rules/siege.toml"), "my own work");
  EXPECT_FALSE(std::filesystem::exists(folder.path("maps")));
}

TEST(Collect, TakesEveryFileThatTheRulesAndMapsName) {
  const ScratchFolder folder;
  const std::string rules = folder.write("a/siege.toml", "script = 'lua/siege.lua'");
  const std::string map =
      folder.write("b/ford.toml", test::map_on("mesh\\ford.gltf", "ground_image = './ford.jpg'"));
  folder.write("b/mesh/ford.gltf", R"({"asset": {"version": "2.0"}, "meshes": [],
                                       "buffers": [{"uri": "the%20ford.bin", "byteLength": 1}]})");
  for (const char* file : {"a/lua/siege.lua", "b/ford.jpg", "b/mesh/the ford.bin", "b/notes.txt"}) {
    folder.write(file, "x");
  }
  EXPECT_THAT(collect("rally", rules, {map}).value().files,
              ElementsAre(Key("maps/ford.jpg"), Key("maps/ford.toml"), Key("maps/mesh/ford.gltf"),
                          Key("maps/mesh/the ford.bin"), Key("rules/rally/lua/siege.lua"),
                          Key("rules/rally/siege.toml")));
}

TEST(Collect, RefusesTerrainFromAnotherFolderAndTwoFilesForOnePath) {
  const ScratchFolder folder;
  const std::string rules = folder.write("siege.toml", test::small_rules(""));
  folder.write("a/ground.map", test::flat_grid(32));
  folder.write("b/ground.map", test::flat_grid(40));
  const std::string first = folder.write("a/one.toml", test::map_on("ground.map"));
  const std::string second = folder.write("b/two.toml", test::map_on("ground.map"));
  const std::string third = folder.write("b/three.toml", test::map_on("../a/ground.map"));
  EXPECT_THAT(problem_of(collect("defense", rules, {first, second})),
              HasSubstr("another file is packed as \"maps/ground.map\""));
  EXPECT_THAT(problem_of(collect("defense", rules, {third})), HasSubstr("outside its own folder"));
}

}  // namespace
}  // namespace redoubt::pack
