#include <random>

#include "server/terrain/map_file.hpp"
#include "tests/reload/watched_server.hpp"
#include "tests/support/captured_log.hpp"
#include "tests/support/full_disk.hpp"

namespace redoubt::reload {
namespace {

using test::flat_grid;
using test::map_on;
using test::small_map;
using test::small_rules;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct Reload : testing::Test, WatchedServer {};

TEST_F(Reload, FilesComeChangeAndGoWhileAnEarlierSnapshotStaysAsItWas) {
  ASSERT_TRUE(start());
  catalog.add_map("generated", {});
  save(data, "rules/siege.toml", small_rules("first"));
  save(data, "maps/ford.toml", small_map(40));
  save(data, "rules/rally/quick.toml", "version = 1");
  poll();
  EXPECT_EQ(rules("siege"), "first");
  EXPECT_EQ(length_m("ford"), 40);
  EXPECT_TRUE(catalog.offer()->find_rules(rally::game_type(), "quick")) << notes();

  const auto before = catalog.offer();
  save(data, "rules/siege.toml", small_rules("other"));
  save(data, "maps/ford.toml", small_map(48));
  poll();
  EXPECT_EQ(rules("siege"), "other");
  EXPECT_EQ(length_m("ford"), 48);
  EXPECT_NE(map("ford")->card().preview_png, before->find_map("ford")->card().preview_png);
  EXPECT_EQ(before->find_rules(defense::game_type(), "siege")->description, "first");

  remove("rules/siege.toml");
  remove("maps/ford.toml");
  poll();
  EXPECT_EQ(rules("siege"), "none");
  EXPECT_FALSE(map("ford"));
  EXPECT_TRUE(map("generated"));
  EXPECT_EQ(notes(), "");
}

TEST_F(Reload, ABadFileLeavesTheLastGoodOneAndIsLoggedOnce) {
  const std::string path = save(data, "rules/siege.toml", "typo = 1\n" + small_rules("bad"));
  ASSERT_TRUE(start());
  EXPECT_EQ(rules("siege"), "none");
  EXPECT_THAT(notes(), AllOf(StartsWith("error " + path), Not(HasSubstr("last good"))));
  save(data, "rules/siege.toml", small_rules("good"));
  poll();
  EXPECT_EQ(notes(), "");

  const CapturedLog log;
  save(data, "rules/siege.toml", "version = ");
  poll(6);
  EXPECT_EQ(rules("siege"), "good");
  EXPECT_THAT(notes(), AllOf(HasSubstr(path + ":1"), HasSubstr("last good version")));
  EXPECT_THAT(log.lines(), testing::ElementsAre(HasSubstr(path + ":1")));
}

TEST_F(Reload, RulesFollowTheirScript) {
  const auto script = [&] {
    return catalog.offer()->find_rules(defense::game_type(), "siege")->texts.back().text;
  };
  save(data, "rules/siege.toml", small_rules("", "script = 'lua/siege.lua'"));
  save(data, "rules/lua/siege.lua", "-- first");
  ASSERT_TRUE(start());
  save(data, "rules/lua/siege.lua", "-- other");
  poll();
  EXPECT_EQ(script(), "-- other");
  save(data, "rules/lua/siege.lua", "\nerror('oops')");
  poll();
  EXPECT_EQ(script(), "-- other");
  EXPECT_THAT(notes(), AllOf(HasSubstr("siege.lua:2"), HasSubstr("oops")));
}

TEST_F(Reload, APacksScriptIsKeptAndItsErrorsNameThePack) {
  pack::ModePack mode{"defense", "rules/siege.toml"};
  mode.files = {{"rules/siege.toml", small_rules("", "script = 'siege.lua'")},
                {"rules/siege.lua", "-- packed"}};
  save(data, "modes/siege.rdm", pack::encode(mode));
  ASSERT_TRUE(start());
  mode.files["rules/siege.lua"] = "\nif";
  const std::filesystem::path path = save(data, "modes/siege.rdm", pack::encode(mode));
  poll();
  EXPECT_EQ(catalog.offer()->find_rules(defense::game_type(), "siege")->texts.back().text,
            "-- packed");
  EXPECT_THAT(notes(), HasSubstr((path / "rules" / "siege.lua:2").string()));
}

TEST_F(Reload, AWarningOfTheRulesIsListedWhileTheyAreOnOffer) {
  std::string text = small_rules("harmless");
  save(data, "rules/siege.toml", text.insert(text.find("weapon"), "targets = 'air', "));
  ASSERT_TRUE(start());
  EXPECT_EQ(rules("siege"), "harmless");
  EXPECT_THAT(notes(), AllOf(StartsWith("warning"), HasSubstr("no tower can harm")));
}

TEST_F(Reload, ASaveInSeveralStepsIsNeverSeenHalfDone) {
  save(data, "rules/siege.toml", small_rules("first"));
  ASSERT_TRUE(start());
  remove("rules/siege.toml");
  for (const std::string& step : {std::string(), std::string("version"), small_rules("other")}) {
    poll(1);
    EXPECT_EQ(rules("siege") + notes(), "first");
    save(data, "rules/siege.toml", step);
  }
  poll();
  EXPECT_EQ(rules("siege") + notes(), "other");
}

TEST_F(Reload, AMapFollowsItsTerrainAndImageButIsNotBakedAgainForTheSameBytes) {
  const std::string text = map_on("parts/ground.map", "ground_image = 'parts/lawn.jpg'");
  save(data, "maps/ford.toml", text);
  ASSERT_TRUE(start());
  EXPECT_THAT(notes(), HasSubstr("there is no file"));
  save(data, "maps/parts/ground.map", flat_grid(32));
  save(data, "maps/parts/lawn.jpg", "first");
  poll();
  const auto first = map("ford");
  ASSERT_TRUE(first) << notes();

  save(data, "maps/ford.toml", text);
  save(data, "maps/other.toml", small_map(32));
  poll();
  EXPECT_EQ(map("ford"), first);

  save(data, "maps/parts/ground.map", flat_grid(40));
  poll();
  EXPECT_EQ(length_m("ford"), 40);
  save(data, "maps/parts/lawn.jpg", "other");
  poll();
  EXPECT_EQ(map("ford")->card().ground_image->bytes, "other");
}

TEST_F(Reload, TheTerrainOfAMapWithASyntaxErrorDoesNotBecomeAMap) {
  save(data, "maps/ground.map", flat_grid(32));
  save(data, "maps/ford.toml", map_on("ground.map"));
  ASSERT_TRUE(start());
  save(data, "maps/ford.toml", "[terrain");
  poll(4);
  EXPECT_EQ(length_m("ford"), 32);
  EXPECT_FALSE(map("ground"));
}

TEST_F(Reload, ASlipThatOnlyOneGameMindsLeavesTheMapInThatGame) {
  save(data, "maps/ford.toml", small_map(200));
  ASSERT_TRUE(start());
  save(data, "maps/ford.toml", R"(version = 1
    base = { at = [26, 60] }
    spawn = [{ at = [6, 60] }]
    block = [{ from = [12, 0], to = [16, 120] }]
    generator = { size_m = [160, 120], relief_m = 0 })");
  poll();
  EXPECT_EQ(length_m("ford"), 200);
  EXPECT_THAT(notes(), HasSubstr("can no longer be played in defense"));
}

TEST_F(Reload, AMapWaitsForTheRulesThatItNames) {
  ASSERT_TRUE(start());
  save(data, "maps/ford.toml", small_map(32, "rules = 'Siege'"));
  poll();
  EXPECT_FALSE(map("ford"));
  EXPECT_THAT(notes(), AllOf(StartsWith("error"), HasSubstr("names the rules \"Siege\"")));
  save(data, "rules/siege.toml", small_rules(""));
  poll();
  ASSERT_TRUE(map("ford"));
  EXPECT_EQ(catalog.offer()->rules_of(*map("ford"), defense::game_type()), "siege");
  EXPECT_EQ(notes(), "");
}

TEST_F(Reload, TheDefaultsAreWatchedAndOutlastTheirFiles) {
  const std::string ford = save(elsewhere, "ford.toml", small_map(32, "rules = 'own'"));
  save(data, "rules/siege.toml", small_rules("usual"));
  EXPECT_THAT(start(ford, "siege").error().message(), HasSubstr("names the rules \"own\""));
  save(data, "rules/own.toml", small_rules("its own"));
  EXPECT_FALSE(start(ford, "seige"));
  ASSERT_EQ(start(ford, "siege").value().map, "ford");

  save(elsewhere, "ford.toml", small_map(40, "rules = 'own'"));
  poll();
  std::filesystem::remove(ford);
  remove("rules/siege.toml");
  remove("rules/own.toml");
  poll(4);
  EXPECT_EQ(length_m("ford"), 40);
  EXPECT_EQ(rules("siege") + ", " + rules("own"), "usual, its own");
  EXPECT_THAT(notes(), AllOf(HasSubstr("no such file"), HasSubstr("the default \"siege\"")));
}

TEST_F(Reload, ABundledNameReturnsWhenItsReplacementGoes) {
  save(data, "maps/canyon.toml", small_map(32, "description = 'mine'"));
  ASSERT_TRUE(start());
  EXPECT_EQ(map("canyon")->card().description, "mine");
  remove("maps/canyon.toml");
  poll();
  EXPECT_NE(map("canyon")->card().description, "mine");
}

TEST_F(Reload, APackIsOfferedWholeOrNotAtAll) {
  ASSERT_TRUE(start());
  const std::string path = save(data, "modes/siege.rdm", siege_pack("first"));
  poll();
  const auto ford = map("ford");
  EXPECT_EQ(rules("siege") + notes(), "first");
  save(data, "modes/siege.rdm", siege_pack("other"));
  poll();
  EXPECT_EQ(rules("siege"), "other");
  EXPECT_EQ(map("ford"), ford);

  pack::ModePack broken = pack::decode(siege_pack("third"), "").value();
  broken.files["maps/ford.toml"] += "typo = 1";
  save(data, "modes/siege.rdm", pack::encode(broken));
  poll();
  EXPECT_EQ(rules("siege"), "other");
  EXPECT_THAT(notes(),
              HasSubstr(": " + (std::filesystem::path(path) / "maps/ford.toml:").string()));

  remove("modes/siege.rdm");
  poll();
  EXPECT_EQ(rules("siege") + notes(), "none");
  EXPECT_FALSE(map("ford"));
}

TEST_F(Reload, AFileWinsOverAPackAndOnePackOverALaterOneAndEachIsReported) {
  const std::string first = save(data, "modes/a.rdm", siege_pack("a"));
  const std::string second = save(data, "modes/b.RDM", siege_pack("b"));
  ASSERT_TRUE(start());
  EXPECT_EQ(rules("siege"), "a");
  EXPECT_EQ(notes(),
            "warning " + second + ": " + first + " provides the rules \"siege\" instead\n");
  const std::string own = save(data, "maps/ford.toml", small_map(48));
  poll();
  EXPECT_EQ(length_m("ford"), 48);
  EXPECT_THAT(notes(), HasSubstr(first + ": " + own + " provides the map \"ford\" instead"));
}

TEST_F(Reload, APackInTheWrongFolderIsPointedOut) {
  save(data, "siege.rdm", siege_pack(""));
  ASSERT_TRUE(start());
  EXPECT_THAT(notes(), HasSubstr("modes; move it there"));
}

TEST_F(Reload, AfterAnyEditsItOffersTheLastGoodVersionOfEachFileThatIsThere) {
  ASSERT_TRUE(start());
  std::mt19937 random(7);
  std::map<std::string, std::string> expected{{"a", "none"}, {"b", "none"}, {"c", "none"}};
  for (int step = 0; step < 200; ++step) {
    const std::string name(1, static_cast<char>('a' + (random() % 3)));
    const std::string file = "rules/" + name + ".toml";
    const auto edit = random() % 3;
    if (edit == 0) save(data, file, small_rules(expected[name] = std::to_string(step)));
    if (edit == 1) save(data, file, "version = 0");
    if (edit == 2) remove(file);
    if (edit == 2) expected[name] = "none";
    poll();
    for (const auto& [each, description] : expected) ASSERT_EQ(rules(each), description) << step;
  }
}

// A scene with `buffers` buffers, which take turns to name `files` files.
std::string scene_with(int buffers, int files) {
  std::string text = R"({"asset": {"version": "2.0"}, "meshes": [], "buffers": [)";
  for (int i = 0; i < buffers; ++i) {
    text += std::string(i > 0 ? "," : "") + R"({"byteLength": 1, "uri": ")" +
            std::to_string(i % files) + ".bin\"}";
  }
  return text + "]}";
}

TEST_F(Reload, ASceneIsRefusedBeforeTooManyOfItsBuffersAreRead) {
  const std::string same = save(data, "maps/same.gltf", scene_with(5000, 1));
  const std::string many = save(data, "maps/many.gltf", scene_with(5000, 5000));
  save(data, "maps/large.gltf", scene_with(20, 20));
  for (int i = 0; i < 20; ++i) {
    const std::string buffer = save(data, "maps/" + std::to_string(i) + ".bin", "x");
    if (i > 0) std::filesystem::resize_file(buffer, 45 * kMebibyte);
  }
  EXPECT_EQ(terrain::files_of_map(same).size(), 2);
  EXPECT_LT(terrain::files_of_map(many).size(), 300);
  EXPECT_THAT(terrain::load_map(many).error().cause, HasSubstr("more than 256 files"));
  ASSERT_TRUE(start());
  EXPECT_THAT(notes(), HasSubstr("large.gltf: the map's files hold more than 800 MiB"));
}

// `count` maps of that text, and the rules "bulk".
pack::ModePack bulk_pack(int count, const std::string& map) {
  pack::ModePack mode{"defense", "rules/bulk.toml", {}, {{"rules/bulk.toml", small_rules("bulk")}}};
  for (int i = 0; i < count; ++i) {
    mode.files[mode.maps.emplace_back("maps/m" + std::to_string(i) + ".toml")] = map;
  }
  return mode;
}

TEST_F(Reload, APackWhoseMapsWouldKeepTooMuchIsRefusedUnbaked) {
  ASSERT_TRUE(start());
  pack::ModePack images = bulk_pack(16, small_map(32, "ground_image = 'lawn.jpg'"));
  images.files["maps/lawn.jpg"] = std::string(5 * kMebibyte, 'x');
  save(data, "modes/images.rdm", pack::encode(images));
  save(data, "modes/wide.rdm", pack::encode(bulk_pack(2, R"(version = 1
    base = { at = [26, 12] }
    spawn = [{ at = [6, 12] }]
    generator = { size_m = [2048, 1100], relief_m = 0 })")));
  poll();
  EXPECT_EQ(rules("bulk"), "none");
  EXPECT_THAT(notes(), AllOf(HasSubstr("images.rdm: its maps have more than 64 MiB"),
                             HasSubstr("wide.rdm: its maps cover more than 4194304")));
}

TEST_F(Reload, APackWaitsForRoomAmongTheOthersButMayReplaceItself) {
  pack_limit.area_m2 = 1500;
  save(data, "modes/siege.rdm", siege_pack("a"));
  ASSERT_TRUE(start());
  save(data, "modes/siege.rdm", siege_pack("b"));
  save(data, "modes/bulk.rdm", pack::encode(bulk_pack(1, small_map(32))));
  poll();
  EXPECT_EQ(rules("siege") + rules("bulk"), "bnone");
  EXPECT_THAT(notes(), HasSubstr("the maps of all packs would cover more than 1500"));
  remove("modes/siege.rdm");
  poll();
  now += kFirstRetry;
  poll(1);
  EXPECT_EQ(rules("bulk") + notes(), "bulk");
}

TEST_F(Reload, APackThatFoundTheDiskFullIsTriedAgainAfterALongerWaitEachTime) {
  if (!FullDisk::kCanBeMade) GTEST_SKIP();
  ASSERT_TRUE(start());
  save(data, "modes/siege.rdm", siege_pack("a"));
  {
    const FullDisk full(10);
    poll();
    now += kFirstRetry;
    poll(1);
  }
  EXPECT_THAT(notes(), HasSubstr("cannot write"));
  now += kFirstRetry;
  poll(1);
  EXPECT_EQ(rules("siege"), "none");
  now += kFirstRetry;
  poll(1);
  EXPECT_EQ(rules("siege") + notes(), "a");
}

TEST_F(Reload, AStoppedPollLoadsNothingMore) {
  ASSERT_TRUE(start());
  save(data, "maps/own.toml", small_map(32));
  save(data, "modes/siege.rdm", siege_pack("a"));
  poll(1);
  std::stop_source stop;
  stop.request_stop();
  watcher->poll(fork, stop.get_token());
  EXPECT_FALSE(map("own"));
  EXPECT_EQ(rules("siege") + notes(), "none");
  EXPECT_FALSE(
      Loader(catalog.games()).load_pack(siege_pack("a"), "a", fork, stop.get_token()).content);
}

TEST_F(Reload, RulesAreLoadedBetweenSlowBakes) {
  ASSERT_TRUE(start());
  clock_step = kPollPeriod;
  save(data, "maps/own.toml", small_map(32));
  poll(1);
  save(data, "rules/siege.toml", small_rules("new"));
  poll(1);
  EXPECT_EQ(rules("siege"), "new");
}

TEST_F(Reload, TheDefaultsAreFoundInAnyLetterCase) {
  save(data, "modes/siege.rdm", siege_pack("a"));
  const Defaults defaults = start("Ford", "SIEGE").value();
  EXPECT_EQ(defaults.map + ' ' + defaults.rules, "ford siege");
}

TEST_F(Reload, AnotherGamesPackDoesNotTakeTheNameOfTheDefaultMap) {
  const std::string rally = rally::game_type().load_rules("teams").value().texts.front().text;
  save(data, "modes/cars.rdm",
       pack::encode({"rally",
                     "rules/rally/cars.toml",
                     {"maps/meadow.toml"},
                     {{"rules/rally/cars.toml", rally}, {"maps/meadow.toml", R"(version = 1
    base = { at = [26, 60] }
    spawn = [{ at = [6, 60] }]
    block = [{ from = [12, 0], to = [16, 120] }]
    generator = { size_m = [160, 120], relief_m = 0 })"}}}));
  ASSERT_EQ(start("meadow").value().map, "meadow");
  EXPECT_TRUE(map("meadow"));
  EXPECT_TRUE(catalog.offer()->find_rules(rally::game_type(), "cars"));
  EXPECT_THAT(notes(), HasSubstr("its map \"meadow\" is not offered"));
}

}  // namespace
}  // namespace redoubt::reload
