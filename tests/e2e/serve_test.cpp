// `redoubt serve` as a host meets it: starting, failing to start, its routes, and stopping.
#include <gtest/gtest.h>

#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {
namespace {

void expect_failure(const Words& arguments, int status, const std::string& complaint) {
  const Program program("redoubt", arguments);
  EXPECT_EQ(program.status(), status) << program.log();
  EXPECT_PRED2(contains, program.log(), complaint);
  EXPECT_EQ(program.process().read_line(kPatience), std::nullopt);
}

TEST(Serve, AWrongCallExitsWith2) {
  expect_failure({}, 2, "serve");
  expect_failure(serve_with({"--lisen"}), 2, "--lisen");
  expect_failure(serve_with({"--threads", "none"}), 2, "--threads");
  expect_failure(serve_with({"--schedule", "seriel"}), 2, "serial");
}

TEST(Serve, ABadMapOrRulesFileIsNamedAndExitsWith1) {
  const ScratchFolder folder;
  const std::string header = "type octile\nheight 3\nwidth 3\nmap\n";
  for (const std::string& map :
       {folder.path("missing.map"), folder.write("empty.obj", ""),
        folder.write("truncated.map", header + "...\n.."),
        folder.write("unwalkable.map", header + "@@@\n@@@\n@@@\n"),
        folder.write("cliff.obj", "v 0 0 0\nv 30 0 0\nv 0 90 30\nf 1 3 2\n")}) {
    expect_failure(serve_with({"--map", map}), 1, "error: " + map);
  }
  expect_failure(serve_with({"--rules", folder.path("missing.toml")}), 1, "missing.toml");
}

TEST(Serve, ATakenPortIsAClearErrorAndItsOwnerPlaysOn) {
  const TestServer first;
  TestClient player(first.play_port);
  ASSERT_TRUE(player.join("", "Ada"));
  const std::string taken = "127.0.0.1:" + std::to_string(first.play_port);
  const std::string complaint = ": cannot listen on " + taken + ": Address already in use";
  for (const std::string flag : {"--listen", "--ops-listen"}) {
    expect_failure(serve_with({flag, taken}), 1, flag + complaint);
  }
  EXPECT_TRUE(player.plays_on());
}

TEST(Serve, AnInviteLinkOpensTheClientUnderAPolicyOfThisHostAlone) {
  const TestServer server;
  const Reply page = request(server.play_port, "GET /?match=abc");
  EXPECT_EQ(page.status, 200);
  EXPECT_PRED2(contains, page.head, "Content-Type: text/html");
  EXPECT_PRED2(contains, page.head, "Content-Security-Policy: default-src 'self';");
  EXPECT_PRED2(contains, page.body, "app.js");
  EXPECT_EQ(request(server.play_port, "GET /app.js").status, 200);

  const Reply head = request(server.play_port, "HEAD /");
  EXPECT_PRED2(contains, head.head, "Content-Length: " + std::to_string(page.body.size()));
  EXPECT_EQ(head.body, "");
}

TEST(Serve, ABadRequestGetsAJsonErrorWithAFittingStatus) {
  const TestServer server({"--max-matches", "1", "--allow-load-test"});
  const auto expect_error = [](const Reply& reply, int status, const std::string& code) {
    EXPECT_EQ(reply.status, status);
    EXPECT_PRED2(contains, reply.body, R"({"error":{"code":")" + code + R"(","message":")");
  };
  const auto post = [&](const std::string& body, const std::string& headers = "") {
    return request(server.play_port, "POST /api/matches", body, headers);
  };
  expect_error(request(server.play_port, "not http at all"), 400, "bad_request");
  expect_error(post(std::string(1'000'000, ' ')), 413, "body_too_large");
  expect_error(post("", "Padding: " + std::string(20'000, 'x') + "\r\n"), 431, "headers_too_large");
  expect_error(post(R"({"map":"server/content/maps/meadow.toml"})"), 400, "unknown_map");
  expect_error(post(R"({"enemies":5})", "X-Forwarded-For: 192.0.2.1\r\n"), 403,
               "load_test_forbidden");
  EXPECT_EQ(post(R"({"map":"canyon"})").status, 201);
  expect_error(post(""), 503, "server_full");
}

TEST(Serve, MetricsHaveTheStagesFromTheStartAndFollowThePlay) {
  const TestServer server({"--allow-load-test"});
  EXPECT_EQ(request(server.ops_port, "GET /readyz").status, 200);
  const auto stage = [&](const std::string& name) {
    return server.metric("redoubt_stage_duration_seconds_count{stage=\"" + name + "\"}");
  };
  const Words stages{"ai", "physics", "navmesh", "publish"};
  for (const std::string& name : stages) EXPECT_EQ(stage(name), 0) << name;

  TestClient watcher(server.play_port);
  ASSERT_TRUE(watcher.join(server.open_match(R"({"enemies":300})"), "", true));
  for (const std::string& name : stages) EXPECT_GT(stage(name), 0) << name;
  EXPECT_EQ(server.metric("redoubt_matches"), 1);
  EXPECT_EQ(server.metric("redoubt_clients"), 1);
  EXPECT_NEAR(server.metric(R"(redoubt_entities{kind="enemy"})"), 300, 15);
  const auto received = static_cast<double>(watcher.connection.bytes_received());
  EXPECT_TRUE(eventually([&] { return server.metric("redoubt_sent_bytes_total") >= received; }));
}

TEST(Serve, MetricsSayWhyCommandsWereRefusedAndClientsLeft) {
  const TestServer server;
  const auto comes_to = [&](const std::string& metric, const std::string& reason, double count) {
    const std::string series = metric + "{reason=\"" + reason + "\"}";
    return eventually([&] { return server.metric(series) == count; });
  };
  TestClient polite(server.play_port);
  ASSERT_TRUE(polite.join("", "Ada"));
  polite.command(client::sell_message(polite.next(), UINT32_MAX));
  EXPECT_TRUE(comes_to("redoubt_commands_refused_total", "no_such_structure", 1));
  EXPECT_EQ(server.metric("redoubt_commands_total"), 1);
  EXPECT_TRUE(
      eventually([&] { return server.metric("redoubt_command_duration_seconds_count") == 1; }));
  double phases_s = 0;
  for (const std::string phase : {"waiting", "tick", "storage", "sending"})
    phases_s += server.metric("redoubt_command_phase_seconds_sum{phase=\"" + phase + "\"}");
  EXPECT_GT(phases_s, 0);
  EXPECT_NEAR(phases_s, server.metric("redoubt_command_duration_seconds_sum"), 1e-6);
  EXPECT_EQ(server.metric("redoubt_commands_not_durable_total"), 0);
  EXPECT_GT(server.metric("redoubt_snapshot_size_bytes_sum"), 0);
  polite.connection.close();
  EXPECT_EQ(polite.farewell(), std::nullopt);
  EXPECT_TRUE(comes_to("redoubt_disconnects_total", "closed", 1));

  RawSocket(server.play_port).upgrade();
  EXPECT_TRUE(comes_to("redoubt_disconnects_total", "lost", 1));
  TestClient astray(server.play_port);
  astray.connection.send(client::hello_message("nowhere", "Bob"));
  EXPECT_EQ(astray.farewell(), wire::Farewell::NoSuchMatch);
  EXPECT_TRUE(comes_to("redoubt_disconnects_total", "no_such_match", 1));
  EXPECT_TRUE(comes_to("redoubt_disconnects_total", "closed", 1));
}

TEST(Serve, ASignalSaysGoodbyeToEveryoneAndExitsWith0) {
  for (const Signal signal : {Signal::interrupt, Signal::terminate}) {
    const TestServer server;
    TestClient player(server.play_port);
    ASSERT_TRUE(player.join("", "Ada"));
    server.process().signal(signal);
    EXPECT_EQ(player.farewell(), wire::Farewell::ShuttingDown);
    EXPECT_EQ(server.status(), 0);
  }
}

}  // namespace
}  // namespace redoubt::e2e
