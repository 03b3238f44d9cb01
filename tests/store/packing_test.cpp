// Maps and origins come back from their stored form as they went in.
#include <gtest/gtest.h>

#include "protocol/storage_generated.h"
#include "server/content/content.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "server/store/origin.hpp"
#include "server/store/packed_map.hpp"
#include "server/terrain/generate.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::store {
namespace {

std::uint64_t hash_after_a_while(terrain::Map map) {
  SerialFork fork;
  defense::Game game({defense::bake_level(std::move(map), fork).value(),
                      std::make_shared<defense::Rules>(defense::load_rules("classic").value()), 1,
                      defense::SteadyLoad{200, 4}});
  for (int i = 0; i < 30; ++i) game.tick({}, engine::kSerial);
  return game.state_hash();
}

TEST(PackedMap, EveryBundledMapUnpacksToWhatWasPacked) {
  for (const std::string& name : content::bundled_maps()) {
    const PackedMap packed = pack_map(content::load_map(name).value());
    EXPECT_EQ(pack_map(unpack_map(packed.bytes, name).value()).bytes, packed.bytes) << name;
  }
}

TEST(PackedMap, AnUnpackedMapPlaysAsTheOriginalDoes) {
  for (const char* name : {"crossing", "tests/terrain/fixtures/bridge_v1.toml"}) {
    const terrain::Map map = content::load_map(name).value();
    EXPECT_EQ(hash_after_a_while(unpack_map(pack_map(map).bytes, name).value()),
              hash_after_a_while(map));
  }
}

TEST(PackedMap, GeometryThatNoMapFileCouldGiveIsRefused) {
  terrain::Map map = content::load_map("crossing").value();
  map.terrain.mesh.triangles.push_back({0, 1, 1'000'000});
  EXPECT_EQ(unpack_map(pack_map(map).bytes, "a.rdr").error().message(),
            "a.rdr: the stored map holds impossible geometry");
}

TEST(PackedMap, ASolidOfTrianglesThatTheMeshLacksIsRefused) {
  terrain::Map map = content::load_map("crossing").value();
  map.terrain.mesh.solids = {{{0}}};
  EXPECT_TRUE(unpack_map(pack_map(map).bytes, "a.rdr"));
  map.terrain.mesh.solids = {{{1'000'000}}};
  EXPECT_FALSE(unpack_map(pack_map(map).bytes, "a.rdr"));
  map.terrain.mesh.solids = {{std::vector<std::uint32_t>(1'000'000)}};
  EXPECT_FALSE(unpack_map(pack_map(map).bytes, "a.rdr"));
}

TEST(PackedMap, PropsThatWouldUnpackToFarMoreThanTheFileAreRefused) {
  terrain::Map map = content::load_map("crossing").value();
  map.dressing.props.assign(4096, {"dead_tree"});
  EXPECT_TRUE(unpack_map(pack_map(map).bytes, "a.rdr"));
  map.dressing.props.emplace_back();
  EXPECT_FALSE(unpack_map(pack_map(map).bytes, "a.rdr"));
  map.dressing.props.assign(100, {std::string(1000, 'x')});
  EXPECT_FALSE(unpack_map(pack_map(map).bytes, "a.rdr"));
}

TEST(PackedMap, EnemiesWithNoHealthAreRefused) {
  terrain::Map map = content::load_map("crossing").value();
  map.dressing.enemy_health = 0;
  EXPECT_FALSE(unpack_map(pack_map(map).bytes, "a.rdr"));
}

TEST(PackedMap, AMarkerThatTheBakeRefusesIsNamedByItsFile) {
  const auto place_of_fault = [](Vec2 base, Vec2 spawn) {
    const terrain::Map map{.terrain = terrain::flat_ground({32, 32}),
                           .base = terrain::Marker{base},
                           .spawns = {{spawn}}};
    SerialFork fork;
    const auto level = defense::bake_level(unpack_map(pack_map(map).bytes, "a.rdr").value(), fork);
    return level ? "" : level.error().place;
  };
  EXPECT_EQ(place_of_fault({0, 0}, {16, 16}), "a.rdr");
  EXPECT_EQ(place_of_fault({16, 16}, {0, 0}), "a.rdr");
}

TEST(Origin, CarriesItsRulesAndThoseThatTheyBorrowFrom) {
  const Origin origin{
      "abc", 5, "ford", 6, defense::texts_of("horde"), 7, 0, game::Difficulty::hard, true, "chess"};
  const Origin read = unpack_origin(pack_origin(origin), "").value();
  EXPECT_EQ(read, origin);
  ASSERT_GT(read.rules.size(), 1);
  EXPECT_EQ(defense::parse_rules(read.rules, "").value().structures.size(),
            defense::load_rules("horde").value().structures.size());
}

TEST(Origin, OneThatNamesNoGameIsOfTowerDefense) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector rules{stored::CreateRulesTextDirect(builder, "a", "")};
  const ByteView bytes =
      finish(builder, stored::CreateOriginDirect(builder, "abc", 0, "", 0, &rules));
  EXPECT_EQ(unpack_origin(bytes, "").value().game, "defense");
}

TEST(Origin, RulesThatWereStoredWithABrokenCharacterStillOpen) {
  const Origin origin{.match_id = "abc", .rules = {{"a", std::string("\xFF\xFE#\0\n", 5)}}};
  EXPECT_EQ(unpack_origin(pack_origin(origin), "").value().rules.front().text, "\uFEFF#");
}

TEST(Origin, AnIdThatCouldNameAnotherFolderIsRefused) {
  EXPECT_FALSE(unpack_origin(pack_origin({.match_id = "../abc", .rules = {{}}}), ""));
}

}  // namespace
}  // namespace redoubt::store
