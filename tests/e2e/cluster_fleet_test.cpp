// `redoubt serve --agones` as one of a cluster, each server beside a stand-in for its sidecar.
#include "tests/e2e/cluster_fixture.hpp"
#include "tests/e2e/loopback_sidecar.hpp"

namespace redoubt::e2e {
namespace {

const std::string kOrdered = "k3v9x2mq7tpa";

bool reports(const LoopbackSidecar& sidecar, const std::string& state, std::int64_t rooms) {
  return eventually([&] {
    const fleet::FakeAgones agones = sidecar.agones();
    return agones.state == state && agones.count == rooms;
  });
}

TEST(ClusterFleet, AnOrderedMatchPlaysOnUntilANewPodTakesItFromTheRetiredOne) {
  TestCluster cluster(0);
  const auto start_pod = [&](LoopbackSidecar& sidecar) -> TestServer& {
    sidecar.start();
    return cluster.add_server({"--agones", "--agones-port", sidecar.port(), "--agones-join-seconds",
                               "300", "--map", "tests/e2e/browser/fixtures/yard.toml"});
  };
  LoopbackSidecar old_sidecar;
  const TestServer& old_pod = start_pod(old_sidecar);
  ASSERT_TRUE(reports(old_sidecar, "Ready", 0));
  old_sidecar.change(
      [](auto& agones) { EXPECT_TRUE(agones.order(0, R"({"id":")" + kOrdered + "\"}")); });
  ASSERT_TRUE(eventually([&] { return old_sidecar.agones().answer(0) == kOrdered + " open"; }));
  TestClient ada(old_pod.play_port);
  ASSERT_TRUE(ada.join(kOrdered, "Ada"));

  old_sidecar.change([](auto& agones) { agones.labels["redoubt/retired"] = "true"; });
  ASSERT_TRUE(eventually([&] { return old_sidecar.agones().capacity == 0; }));
  ASSERT_TRUE(ada.command(client::chat_message(ada.next(), "still here")).durable);

  LoopbackSidecar new_sidecar;
  const TestServer& new_pod = start_pod(new_sidecar);
  ASSERT_TRUE(reports(new_sidecar, "Allocated", 1)) << new_pod.log();
  ASSERT_TRUE(reports(old_sidecar, "Shutdown", 0)) << old_pod.log();
  old_pod.process().signal(Signal::terminate);
  EXPECT_EQ(old_pod.status(), 0);

  TestClient back(new_pod.play_port);
  ASSERT_TRUE(back.join(kOrdered, "Ada", false, {ada.token()}));
  EXPECT_EQ(back.world.welcome()->last_sequence(), 1);
}

}  // namespace
}  // namespace redoubt::e2e
