// A mode pack that one real server of a cluster is given.
#include <gmock/gmock.h>

#include "shared/core/file.hpp"
#include "tests/e2e/cluster_fixture.hpp"

namespace redoubt::e2e {
namespace {

TEST(ClusterPacks, APackInOneServersFolderIsPlayedOnAnother) {
  TestCluster cluster(1);
  const ScratchFolder folder;
  const TestServer other({"--database-url", cluster.postgres.url(), "--data-dir", folder.path()});
  const auto offers_it = [&] {
    return contains(request(other.play_port, "GET /api/catalog").body, "Hold the ford");
  };
  const std::string pack = cluster.data.write(
      "modes/siege.rdm", read_file("tests/pack/fixtures/siege_v1.rdm", kMebibyte).value());
  ASSERT_TRUE(eventually(offers_it));
  const Reply opened = request(other.play_port, "POST /api/matches", R"({"map":"ford"})");
  EXPECT_THAT(opened.body, testing::HasSubstr(R"("rules":"siege")"));

  std::filesystem::remove(pack);
  EXPECT_TRUE(eventually([&] { return !offers_it(); }));
}

}  // namespace
}  // namespace redoubt::e2e
