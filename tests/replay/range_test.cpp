// Reading a replay by ranges, and only those that are needed.
#include <random>

#include "server/replay/range_buffer.hpp"
#include "tests/replay/recorded_match.hpp"

namespace redoubt::replay {
namespace {

struct RemoteBytes {
  explicit RemoteBytes(const std::string& bytes)
      : buffer(bytes.size(), [this, &bytes](std::uint64_t from, std::uint64_t to) {
          fetched += to - from;
          return store::Bytes(bytes.data() + from, bytes.data() + to);
        }) {}

  std::uint64_t fetched = 0;
  RangeBuffer buffer;
  std::istream stream{&buffer};
};

TEST(RangeBuffer, ReadsAsAStringStreamDoesAfterAnySeek) {
  std::mt19937 random(1);
  std::string bytes(300'000, 0);
  for (char& byte : bytes) byte = static_cast<char>(random());
  RemoteBytes remote(bytes);
  for (std::size_t i = 0, at = 0; i < 500; ++i) {
    if (random() % 2 == 0) at = random() % (bytes.size() + 1);
    remote.stream.clear();
    ASSERT_EQ(remote.stream.seekg(static_cast<std::streamoff>(at)).tellg(), at);
    std::string read(random() % 50'000, 0);
    const std::string expected = bytes.substr(at, read.size());
    read.resize(remote.stream.read(read.data(), std::ssize(read)).gcount());
    ASSERT_TRUE(read == expected) << at;
    at += read.size();
  }
}

using Ranges = ReplayTest;

TEST_F(Ranges, KnownReelsGiveTheSameIndexAndRewindFromAFractionOfTheBytes) {
  Archive archive(files, kRoomyArchive);
  store::Origin origin = skirmish();
  origin.enemies = 150;
  record(archive, origin, 80 * kSecond);
  const std::string bytes = file();
  ReplayBytes whole(bytes);
  const ReplayIndex index = whole.index();
  const auto remnant_of = [](const Rewind& rewind) {
    store::Bytes remnant;
    if (rewind.remnant) append_chunk(remnant, *rewind.remnant);
    return remnant;
  };

  RemoteBytes indexed(bytes);
  EXPECT_EQ(ReplayReader::open(indexed.stream, "")->index_with(index.reels).value(), index);
  EXPECT_LT(indexed.fetched, bytes.size() / 4);
  for (const Reel& reel : index.reels) {
    for (const Tick tick : {reel.tick - 1, reel.tick, reel.tick + 1, reel.tick + 100}) {
      RemoteBytes remote(bytes);
      const Rewind quick = ReplayReader::open(remote.stream, "")->rewind(tick, index.reels).value();
      const Rewind scanned = whole.reader->rewind(tick).value();
      EXPECT_EQ(quick.kept, scanned.kept) << tick;
      EXPECT_TRUE(remnant_of(quick) == remnant_of(scanned)) << tick;
      EXPECT_LT(remote.fetched, bytes.size() / 2) << tick;
    }
  }
}

}  // namespace
}  // namespace redoubt::replay
