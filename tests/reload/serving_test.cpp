// A real server whose data folder changes while it runs.
#include "tests/e2e/harness.hpp"
#include "tests/reload/watched_server.hpp"
#include "tests/support/program.hpp"

namespace redoubt::reload {
namespace {

TEST(Serving, NewFilesArePlayedErrorsReachTheAdminAndARunningMatchKeepsItsOwn) {
  const ScratchFolder data;
  const e2e::TestServer server({"--data-dir", data.path()});
  const auto ford = [&] {
    const auto catalog = app::Json::parse(e2e::request(server.play_port, "GET /api/catalog").body);
    for (const app::Json& map : catalog.at("maps")) {
      if (map.at("name") == "ford") return map;
    }
    return app::Json::object();
  };
  save(data, "modes/siege.rdm", siege_pack("Siege"));
  ASSERT_TRUE(e2e::eventually([&] { return ford().value("default_rules", "") == "siege"; }));
  const std::string first = server.open_match(R"({"map":"ford"})");
  EXPECT_THAT(e2e::request(server.play_port, "GET /api/matches/" + first).body,
              testing::HasSubstr(R"("rules":"siege")"));

  const app::Json before = ford();
  save(data, "maps/ford.toml", test::small_map(48));
  ASSERT_TRUE(e2e::eventually([&] { return ford()["preview_hash"] != before["preview_hash"]; }));
  e2e::TestClient ada(server.play_port);
  e2e::TestClient bob(server.play_port);
  ASSERT_TRUE(ada.join(first, "Ada") && bob.join(server.open_match(R"({"map":"ford"})"), "Bob"));
  EXPECT_EQ(ada.world.welcome()->map()->size_x_m(), 32);
  EXPECT_EQ(bob.world.welcome()->map()->size_x_m(), 48);

  const std::string bad = save(data, "maps/ford.toml", "version = <b>");
  ASSERT_TRUE(e2e::eventually([&] { return e2e::contains(server.log(), bad + ":1"); }));
  const std::string ops = "http://127.0.0.1:" + std::to_string(server.ops_port);
  const app::Json note =
      app::json_of(app::run("redoubt", {"admin", "content", "--json", "--url", ops, "--data-dir",
                                        data.path()}))["content"][0];
  EXPECT_EQ(note["level"], "error");
  EXPECT_EQ(note["file"], bad);
}

}  // namespace
}  // namespace redoubt::reload
