// `redoubt mode`, and how other commands find maps and rules in a data folder.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"
#include "tests/support/small_mode.hpp"

namespace redoubt::app {
namespace {

struct ModeCommand : testing::Test {
  ModeCommand() { mine.write("maps/ground.map", test::flat_grid(32)); }

  static void expect_failure(const Words& words, const std::string& part) {
    const Ending ending = run("redoubt", words);
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.log, testing::HasSubstr(part));
  }
  // Only the rules "siege" end within five seconds.
  static bool plays_siege(Words more) {
    more.insert(more.begin(), {"simulate", "--seeds", "1", "--max-seconds", "5", "--json"});
    return json_of(run("redoubt", more))["matches"][0]["finished"];
  }

  const ScratchFolder mine;
  const ScratchFolder theirs;
  const std::string rules = mine.write("rules/siege.toml", test::small_rules("Siege"));
  const std::string map = mine.write("maps/ford.toml", test::map_on("ground.map", "rules='siege'"));
};

TEST_F(ModeCommand, APackIsPlayedFromAFriendsFolderAndUnpacksToTheSameFiles) {
  std::filesystem::create_directory(theirs.path("modes"));
  const Ending packed = run("redoubt", {"mode", "pack", "--map", "ford", "siege", "--data-dir",
                                        mine.path(), "-o", theirs.path("modes")});
  EXPECT_THAT(packed.output,
              testing::HasSubstr("siege.rdm: the rules siege and the map ford, 3 files"));
  EXPECT_THAT(packed.output, testing::HasSubstr("  maps/ground.map, "));
  EXPECT_EQ(packed.log.find("warning"), std::string::npos) << packed.log;
  EXPECT_TRUE(plays_siege({"--data-dir", theirs.path(), "--map", "ford"}));

  const Words unpack{"mode", "unpack", theirs.path("modes/siege.rdm"), "-o", theirs.path("copy")};
  const Ending unpacked = run("redoubt", unpack);
  EXPECT_EQ(unpacked.status, 0);
  EXPECT_THAT(unpacked.output, testing::HasSubstr("  maps/ground.map, "));
  for (const std::string file : {"rules/siege.toml", "maps/ford.toml", "maps/ground.map"}) {
    EXPECT_EQ(theirs.read("copy/" + file), mine.read(file));
  }
}

TEST_F(ModeCommand, NothingIsWrittenForAModeThatWouldNotLoad) {
  const std::string out = theirs.path("siege.rdm");
  expect_failure({"mode", "pack", "classic", "-o", out}, "is bundled");
  expect_failure({"mode", "pack", rules, "-o", rules}, "end in .rdm");
  mine.write("maps/ford.toml", test::map_on("ground.map", "rules = 'another'"));
  expect_failure({"mode", "pack", rules, "--map", map, "-o", out},
                 "neither the pack's nor bundled");
  mine.write("rules/siege.toml", "version = ");
  expect_failure({"mode", "pack", rules, "-o", out}, rules + ":1");
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(ModeCommand, ItPacksNeitherAFalseImageNorALinkOutOfTheFolder) {
  mine.write("maps/ford.toml", test::map_on("ground.map", "ground_image = 'lawn.png'"));
  const Words pack{"mode", "pack", rules, "--map", map, "-o", theirs.path("siege.rdm")};
  const std::string image = mine.write("maps/lawn.png", "a diary");
  expect_failure(pack, image + ": ");

  mine.write("maps/ford.toml", test::map_on("link.map"));
  std::error_code has_no_links;
  std::filesystem::create_symlink(theirs.write("private.map", test::flat_grid(32)),
                                  mine.path("maps/link.map"), has_no_links);
  if (!has_no_links) expect_failure(pack, "a symbolic link leads out of");
  EXPECT_FALSE(std::filesystem::exists(theirs.path("siege.rdm")));
}

TEST_F(ModeCommand, SimulateUsesAMapsOwnRulesUnlessOthersAreAskedFor) {
  EXPECT_TRUE(plays_siege({"--map", map}));
  EXPECT_FALSE(plays_siege({"--map", map, "--rules", "classic"}));
  expect_failure({"simulate", "--data-dir", mine.path(), "--rules", "seige"}, "siege");
  expect_failure({"simulate", "--data-dir", mine.path("typo")}, "there is no folder");
  const std::string alone = theirs.write("alone.toml", test::small_map(32, "rules = 'siege'"));
  expect_failure({"simulate", "--map", alone}, "--data-dir");
}

TEST_F(ModeCommand, MapCheckNamesTheRulesAndRefusesUnknownOnes) {
  EXPECT_EQ(json_of(run("redoubt", {"map", "check", map, "--json"}))["rules"], "siege");
  mine.write("maps/ford.toml", test::small_map(32, "rules = 'seige'"));
  expect_failure({"map", "check", map}, "did you mean \"siege\"?");
  mine.write("maps/ford.toml", test::small_map(32, "rules = '../rules/siege.toml'"));
  expect_failure({"map", "check", map}, "leave out the folder and the extension");
}

}  // namespace
}  // namespace redoubt::app
