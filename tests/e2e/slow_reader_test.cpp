// Clients that ask for something large, and never read it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <list>

#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {
namespace {

constexpr int kReaders = 100;

struct SlowReaders : testing::Test {
  [[nodiscard]] double memory_bytes() const {
    return server.metric("process_resident_memory_bytes");
  }

  ScratchFolder folder;
  TestServer server{{"--data-dir", folder.path("data"), "--map", folder.write("wide.toml", R"(
      version = 1
      base = { at = [32, 44] }
      spawn = [{ at = [32, 12] }]
      [generator]
      size_m = [512, 512]
      relief_m = 1)")}};
  std::string match = server.open_match();
};

TEST_F(SlowReaders, SpectatorsShareOneCopyOfTheMap) {
  TestClient ada(server.play_port);
  ASSERT_TRUE(ada.join(match, "Ada"));
  const double map_bytes = 4.0 * ada.world.welcome()->map()->ground()->heights_m()->size();
  const double before = memory_bytes();

  std::list<RawSocket> spectators;
  for (int i = 0; i < kReaders; ++i) {
    spectators.emplace_back(server.play_port).upgrade();
    spectators.back().send_frame(client::hello_message(match, "", true));
  }
  TestClient last(server.play_port);
  ASSERT_TRUE(last.join(match, "", true));
  ASSERT_EQ(server.metric("redoubt_clients"), kReaders + 2);
  EXPECT_LT(memory_bytes() - before, map_bytes * kReaders / 4);
}

}  // namespace
}  // namespace redoubt::e2e
