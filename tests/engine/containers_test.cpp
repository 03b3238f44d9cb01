#include <gmock/gmock.h>

#include "server/engine/archive.hpp"
#include "server/engine/bins.hpp"
#include "server/engine/outbox.hpp"

namespace redoubt::engine {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Outbox, MergesInPartitionOrderWhateverTheOrderOfWriting) {
  Outbox<int> outbox(131);
  outbox.open(1) = {7};
  outbox.add(0, 3);
  outbox.clear();
  outbox.add(130, 5);
  outbox.add(0, 9);
  outbox.add(0, 1);
  EXPECT_THAT(outbox.of(1), IsEmpty());
  std::vector<int> merged;
  outbox.for_each([&](int message) { merged.push_back(message); });
  EXPECT_THAT(merged, ElementsAre(9, 1, 5));
}

TEST(Bins, KeepTheOrderOfAddingAndAreReplacedByEachSeal) {
  Bins<int> bins(3);
  for (const int item : {8, 2, 3, 5}) bins.add(item % 3, item);
  bins.seal();
  EXPECT_THAT(bins.in(0), ElementsAre(3));
  EXPECT_THAT(bins.in(1), IsEmpty());
  EXPECT_THAT(bins.in(2), ElementsAre(8, 2, 5));
  bins.seal();
  EXPECT_THAT(bins.in(2), IsEmpty());
}

struct Padded {
  bool flag = false;
  Vec3 point{};
  bool operator==(const Padded&) const = default;
};

struct Nested {
  std::vector<Padded> rows;
  std::vector<std::uint16_t> column;
  bool operator==(const Nested&) const = default;
};

TEST(Archive, ReadsBackWhatItWroteWithoutPaddingAndRefusesEveryTruncation) {
  const Nested value{{{true, {1, 2, 3}}, {false, {4, 5, 6}}}, {7, 8, 9}};
  Writer writer;
  visit_fields(writer, value);
  const std::span<const std::uint8_t> bytes = writer.bytes();
  ASSERT_EQ(bytes.size(), 4 + (2 * 13) + 4 + (3 * 2));

  for (std::size_t size = 0; size <= bytes.size(); ++size) {
    Nested copy;
    Reader reader(bytes.first(size));
    visit_fields(reader, copy);
    EXPECT_EQ(reader.read_exactly_all(), size == bytes.size());
    EXPECT_EQ(copy == value, size == bytes.size());
  }
}

}  // namespace
}  // namespace redoubt::engine
