// `redoubt replay`, as a user runs it.
#include <gmock/gmock.h>

#include "tests/replay/recorded_match.hpp"
#include "tests/support/program.hpp"

namespace redoubt::replay {
namespace {

using app::json_of;
using app::run;
using testing::HasSubstr;

using ReplayCommand = ReplayTest;

TEST_F(ReplayCommand, InfoDescribesTheFixture) {
  const app::Json info = json_of(run("redoubt", {"replay", "info", kFixture, "--json"}));
  EXPECT_EQ(info["commands"], 4);
  EXPECT_EQ(info["last_tick"], 360);
  EXPECT_EQ(info["ending"], "clean");
  EXPECT_THAT(run("redoubt", {"replay", "info", kFixture}).output,
              HasSubstr("abc, opened 2023-11-14 22:13:20 UTC\ngame:       skirmish on yard"));
}

TEST_F(ReplayCommand, VerifyPassesAWholeOrTornFileAndFailsADamagedOne) {
  Archive archive(files, kRoomyArchive);
  record(archive, skirmish(), 100);
  const std::string path = folder.path("abc.rdr");
  EXPECT_EQ(json_of(run("redoubt", {"replay", "verify", path, "--json"})),
            app::Json::parse(R"({"verified": true, "ticks": 100, "hashes": 4, "commands": 4,
                                 "torn": false, "differs_at": null, "error": null})"));

  std::string bytes = file();
  const app::Ending torn = run("redoubt", {"replay", "verify", folder.write("t", bytes + "abc")});
  EXPECT_EQ(torn.status, 0);
  EXPECT_THAT(torn.output, HasSubstr("torn"));

  bytes[ReplayBytes(bytes).index().last_chunk - 9] ^= 1;
  for (const char* verb : {"info", "verify"}) {
    const app::Ending damaged = run("redoubt", {"replay", verb, folder.write("d", bytes)});
    EXPECT_EQ(damaged.status, 1);
    EXPECT_THAT(damaged.log, HasSubstr("is damaged"));
  }
}

TEST(ReplayExport, TakesTheSettingsOfTheServer) {
  const ScratchFolder data;
  data.write("replays/abc.rdr", "bytes");
  const auto export_to = [&](const char* id) {
    return run("redoubt", {"replay", "export", id, data.path("out"), "--data-dir", data.path()});
  };
  EXPECT_THAT(export_to("abd").log, HasSubstr("replay abd: there is no such replay"));
  EXPECT_EQ(export_to("ABC").status, 0);
  EXPECT_EQ(data.read("out"), "bytes");
}

TEST_F(ReplayCommand, WhatIsNoReplayIsNamed) {
  for (const std::string& path : {folder.path("none"), folder.path(), folder.write("empty", "")}) {
    const app::Ending ending = run("redoubt", {"replay", "verify", path, "--json"});
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.log, HasSubstr(path + ": "));
    EXPECT_EQ(app::Json::parse(ending.output)["verified"], false);
  }
  EXPECT_EQ(run("redoubt", {"replay", "verify"}).status, 2);
}

}  // namespace
}  // namespace redoubt::replay
