// What `redoubt map check` and `redoubt rules check` tell someone whose file is not right yet.
#include <gmock/gmock.h>

#include "shared/core/file.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/program.hpp"

namespace redoubt::app {
namespace {

using testing::HasSubstr;

// What the test gives starts at line 3.
constexpr std::string_view kPlain =
    "version = 1\ngenerator = { size_m = [96, 64], relief_m = 0 }\n";

class Check : public testing::Test {
 protected:
  Ending map(std::string_view name, std::string_view text) {
    return run("redoubt",
               {"map", "check", folder.write(name, text), "--png", folder.path("a.png")});
  }
  Ending plain(std::string_view text) { return map("a.toml", std::string(kPlain).append(text)); }

  ScratchFolder folder;
};

TEST_F(Check, EveryFaultOfAMapIsExplainedAndThePictureStillDrawn) {
  const Ending ending = plain(R"(base.at = [10, 32]
      spawn = [{ at = [90, 32] },
               { at = [51, 10] },
               { at = [20, 0] },
               { at = [20, 9, 20] },
               { at = [30, 50] }]
      block = [{ from = [50, 0], to = [60, 64] }]
      earthwork = [{ from = [24, 12, 50], width_m = 4, bank_m = 8 }])");
  EXPECT_EQ(ending.status, 1);
  for (const char* words :
       {"a.toml:4: no route leads from this spawn to the base: soldiers get no nearer than [60.",
        "a.toml:5: the spawn is not on walkable ground: it is in or against the block",
        "the block from [50.0, 0.0] to [60.0, 64.0]; try at = [4",
        "a.toml:6: the spawn is not on walkable ground: it is on the map's edge",
        "a.toml:7: the spawn is not on walkable ground: its y misses the floor, which is at 0.0",
        "a.toml:8: the spawn is not on walkable ground: the ground there slopes 6"}) {
    EXPECT_THAT(ending.log, HasSubstr(words));
  }
  EXPECT_THAT(folder.read("a.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Check, TheSuggestedPlaceIsInTheMeshsOwnCoordinatesAndMendsTheMap) {
  folder.write("a.obj", "v 100 0 -50\nv 100 0 -10\nv 140 0 -10\nf 1 2 3\n");
  const std::string text =
      "version = 1\nterrain = { file = 'a.obj', scale = 2 }\n"
      "base.at = [135, -45]\nspawn = [{ at = [103, -13] }]";
  const std::string log = map("a.toml", text).log;
  ASSERT_THAT(log, HasSubstr("the base is not on walkable ground: there is no floor under it"));
  EXPECT_EQ(map("a.toml", replaced(text, "[135, -45]", log.substr(log.rfind('[')))).status, 0);
}

TEST_F(Check, AMeshThatFacesTheWrongWaySaysWhich) {
  EXPECT_THAT(map("a.obj", "v 0 0 0\nv 0 0 40\nv 40 0 40\nf 3 2 1\n").log,
              HasSubstr("its faces point down; flip their normals"));
  EXPECT_THAT(map("a.obj", "v 0 0 0\nv 40 0 2\nv 40 40 2\nf 1 2 3\n").log,
              HasSubstr(R"(set up = "z")"));
}

TEST_F(Check, PlacesHaveTheirHeightAndSayWhereTheyCountFrom) {
  folder.write("a.obj",
               "v 100 50 900\nv 100 -10 900\nv 160 -10 900\nv 160 50 900\nv 100 50 890\nf 1 2 3 "
               "4\nf 1 2 5\n");
  const std::string text =
      "version = 1\nterrain = { file = 'a.obj', up = 'z' }\n"
      "base.at = [110, 900, -40]\nspawn = [{ at = [150, -40] }]";
  const Ending ending = map("a.toml", text);
  EXPECT_THAT(ending.output,
              HasSubstr("base at x 10.0, y 900.0, z 10.0\nspawn at x 50.0, y 900.0, z 10.0: 40 m"));
  EXPECT_THAT(ending.output, HasSubstr("count from the mesh's point [100, -50]"));
  const Json report = json_of(run("redoubt", {"map", "check", folder.path("a.toml"), "--json"}));
  EXPECT_EQ(report["base"]["y"], 900);
  EXPECT_EQ(report["spawns"][0]["y"], 900);
}

TEST_F(Check, APlayableMapWithWeaknessesGetsWarnings) {
  const Ending ending = plain(R"(base.at = [10, 32]
      spawn = [{ at = [90, 32] },
               { at = [30, 32] }]
      block = [{ from = [50, 0], to = [60, 30] }, { from = [50, 32], to = [60, 64] }]
      no_build = [{ from = [0, 0], to = [40, 64] }])");
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.log, HasSubstr("a.toml:4: no vehicles will come from this spawn: they get no "
                                    "nearer the base than [61."));
  EXPECT_THAT(ending.log, HasSubstr("a.toml:5: this spawn is only 20 m from the base"));
  EXPECT_THAT(ending.log, HasSubstr("a.toml:5: the whole route from this spawn lies in no_build"));
}

TEST_F(Check, AMeshThatIsOnlyJustLargeEnoughIsToldOfScale) {
  const Ending ending = map("a.obj", "v 0 0 0\nv 0 0 20\nv 24 0 20\nv 24 0 0\nf 1 2 3 4\n");
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.log, HasSubstr("The mesh is 24 by 20 m: give it a scale"));
}

TEST_F(Check, ThePictureShowsNoBuildAreas) {
  ASSERT_EQ(plain("").status, 0);
  const std::string bare = folder.read("a.png");
  ASSERT_EQ(plain("no_build = [{ from = [0, 0], to = [8, 8] }]").status, 0);
  EXPECT_NE(folder.read("a.png"), bare);
}

TEST_F(Check, TheManualsFirstMapIsSoundAtEveryStep) {
  const std::string manual = read_file("docs/maps-and-rules.md", kMebibyte).value();
  const std::size_t start = manual.find("\n## A first map");
  const std::size_t end = manual.find("\n## ", start + 1);
  constexpr std::string_view kFence = "```toml\n";
  std::string text;
  for (auto at = manual.find(kFence, start); at < end; at = manual.find(kFence, at)) {
    at += kFence.size();
    text += manual.substr(at, manual.find("```", at) - at);
    const Ending ending = map("ford.toml", text);
    EXPECT_EQ(ending.status, 0);
    EXPECT_EQ(ending.log, "");
    EXPECT_THAT(manual, HasSubstr(ending.output.substr(ending.output.find("spawn"))));
  }
  EXPECT_THAT(text, HasSubstr("[[deck]]"));
}

TEST_F(Check, RulesAreSummedUpAndOversightsPointedOut) {
  const std::string text = R"(version = 1
      duration_s = 60
      starting_credits = 40
      enemy = [{ name = "ant", health = 10, speed_mps = 3, bounty = 2 },
               { name = "bat", gait = "flyer", health = 5, speed_mps = 3 }]
      structure = [{ name = "gun", cost = 50, health = 9, weapon = "gun", damage = 1, range_m = 9 }]
      wave = [{ start_s = 50, spread_s = 20, health_scale = 2, enemies = { ant = 30, bat = 1 } }])";
  const Ending ending = run("redoubt", {"rules", "check", folder.write("quick.toml", text)});
  EXPECT_EQ(ending.status, 0);
  EXPECT_EQ(ending.output,
            "quick: survive for 60 s, with 40 credits to start\n"
            "structures: gun (50)\n"
            "wave  start_s    health   bounty  enemies\n"
            "   1       50       610       60  30 ant, 1 bat\n");
  EXPECT_THAT(ending.log, HasSubstr("cannot afford any tower"));
  EXPECT_THAT(ending.log, HasSubstr("the match ends before all of wave 1 has entered"));
  EXPECT_THAT(ending.log, HasSubstr("no tower can harm the enemy \"bat\""));

  const Ending misspelt =
      run("redoubt", {"rules", "check", folder.write("b.toml", replaced(text, "cost", "cots"))});
  EXPECT_EQ(misspelt.status, 1);
  EXPECT_THAT(misspelt.log, HasSubstr("b.toml:6: unknown key \"cots\"; did you mean \"cost\"?"));
  const Ending bundled = run("redoubt", {"rules", "check", "campaign"});
  EXPECT_EQ(bundled.status, 0);
  EXPECT_EQ(bundled.log, "");
}

}  // namespace
}  // namespace redoubt::app
