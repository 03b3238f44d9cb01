#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "shared/core/random.hpp"
#include "shared/replication/decoder.hpp"
#include "shared/replication/events.hpp"
#include "shared/replication/table_encoder.hpp"

namespace redoubt::replication {
namespace {

using Samples = std::vector<Sample<kGroundedChannels>>;
using Encoder = TableEncoder<kGroundedChannels>;
using Table = TableDecoder<kGroundedChannels>;

bool holds(const Table& table, Samples samples) {
  std::ranges::sort(samples, {}, &Samples::value_type::id);
  return std::ranges::equal(table.rows(), samples, [](const auto& row, const auto& sample) {
    return row.id == sample.id && row.look == sample.look && row.value == sample.value;
  });
}

Samples column_of(std::uint32_t count) {
  Samples samples;
  for (EntityId id = 1; id <= count; ++id) samples.push_back({id, 255, {static_cast<int>(id), 7}});
  return samples;
}

// Some leave, arrive, are hurt, trade places or jump as far as a value can.
void churn(Samples& samples, Random& random) {
  const auto any = [&] { return random.below(static_cast<std::uint32_t>(samples.size())); };
  const std::uint32_t restless_in_8 = random.below(9);
  for (auto& sample : samples) {
    if (random.below(8) >= restless_in_8) continue;
    for (auto& value : sample.value) value += static_cast<int>(random.below(19)) - 9;
  }
  for (std::uint32_t n = random.below(6); n > 0; --n) {
    const auto id = static_cast<EntityId>(random.next() >> (32 + random.below(28)));
    if (std::ranges::count(samples, id, &Samples::value_type::id) == 0) samples.push_back({id});
  }
  for (std::uint32_t n = random.below(5); n > 0 && !samples.empty(); --n) {
    samples[any()].look = random.below(1U << 24U);
    samples[any()].value[random.below(2)] = quantise(random.between(-1e7F, 1e7F));
    std::swap(samples[any()], samples.back());
    samples.pop_back();
  }
}

TEST(Bits, EveryWidthOfValueSurvivesEveryOrder) {
  std::vector<std::uint32_t> values{0, UINT32_MAX};
  for (unsigned bit = 0; bit < 32; ++bit) values.insert(values.end(), {1U << bit, (1U << bit) - 1});
  for (int order = 0; order < 32; ++order) {
    Bytes bytes;
    BitWriter out(bytes);
    for (const std::uint32_t value : values) out.code(value, order);
    out.finish();
    BitReader in(bytes);
    for (const std::uint32_t value : values) ASSERT_EQ(in.code(order), value) << order;
    EXPECT_TRUE(in.ok());
    in.bits(8);
    EXPECT_FALSE(in.ok());
  }
}

TEST(Bits, ARunOfCodesIsTheSameAsOneAtATime) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const int order = static_cast<int>(random.below(seed % 2 == 0 ? 4 : 32));
    std::vector<std::uint32_t> values(random.below(50));
    for (std::uint32_t& value : values)
      value = random.below(8) == 0 ? UINT32_MAX >> random.below(32) : random.below(12);
    Bytes singly, together;
    BitWriter one(singly), run(together);
    for (const std::uint32_t value : values) one.code(value, order);
    run.codes(values, order);
    one.finish(), run.finish();
    ASSERT_EQ(together, singly) << seed;
  }
}

TEST(Quantising, NothingOverflowsAndOnlyTheDeadHaveNoHealth) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(to_units(-1.51F), -48);
  EXPECT_EQ(to_units(std::numeric_limits<float>::infinity()), 1 << 20);
  EXPECT_EQ(to_units(kNan), -(1 << 20));
  EXPECT_EQ(health_byte(1e-9F), 1);
  EXPECT_EQ(health_byte(7), 255);
  EXPECT_EQ(health_byte(-1), 0);
  EXPECT_EQ(health_byte(kNan), 0);
}

TEST(Table, FollowersAndLateJoinersHoldExactlyWhatWasSampled) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Samples samples;
    Encoder encoder;
    Table follower;
    Bytes frame;
    for (int step = 0; step < 200; ++step) {
      churn(samples, random);
      encoder.advance(samples, frame);
      ASSERT_TRUE(frame.empty() || follower.apply(frame, kMaxTableRows));
      ASSERT_TRUE(holds(follower, samples)) << "seed " << seed << ", step " << step;
      if (random.below(10) > 0) continue;
      follower = {};
      encoder.write_whole(frame);
      ASSERT_TRUE(frame.empty() || follower.apply(frame, kMaxTableRows));
    }
  }
}

TEST(SharedTable, GivesEachDecoderWhatItWouldHaveHadAloneWhateverItIsSent) {
  struct Follower {
    Table alone;
    SharedTable<kGroundedChannels> shared;
  };
  Random random(4);
  Samples samples = column_of(20);
  Encoder encoder;
  LastFrame<kGroundedChannels> last;
  std::array<Follower, 4> followers;
  int shared_steps = 0;
  int desyncs = 0;
  for (int step = 0; step < 400; ++step) {
    churn(samples, random);
    Bytes change;
    encoder.advance(samples, change);
    for (auto& [alone, shared] : followers) {
      Bytes frame = change;
      const std::uint32_t fate = random.below(100);
      if (fate < 15) {
        alone = {};
        shared = {};
        encoder.write_whole(frame);
      }
      if (frame.empty() || fate == 15) continue;
      if (fate == 16) frame[frame.size() / 2] ^= 4U;
      const std::size_t max_rows = fate == 17 ? 1 : kMaxTableRows;
      Samples removed;
      const bool sound = alone.apply(frame, max_rows);
      ASSERT_EQ(shared.apply(frame, max_rows, fate == 18 ? &removed : nullptr, &last), sound);
      desyncs += sound ? 0 : 1;
    }
    for (const auto& [alone, shared] : followers)
      ASSERT_TRUE(std::ranges::equal(shared.rows(), alone.rows())) << "step " << step;
    const auto rows = followers[0].shared.rows();
    if (!rows.empty() && rows.data() == followers[1].shared.rows().data()) ++shared_steps;
  }
  EXPECT_GT(shared_steps, 100);
  EXPECT_GT(desyncs, 10);
}

TEST(Table, AnIdThatIsSampledTwiceIsABrokenInvariant) {
  Samples samples = column_of(10);
  Encoder encoder;
  Bytes frame;
  encoder.advance(samples, frame);
  samples.push_back(samples[3]);
  EXPECT_THROW(encoder.advance(samples, frame), std::logic_error);
  EXPECT_THROW(Encoder().advance(samples, frame), std::logic_error);
}

TEST(Table, RowsAtRestCostNothing) {
  Samples samples = column_of(1000);
  Encoder encoder;
  Bytes frame;
  encoder.advance(samples, frame);
  encoder.advance(samples, frame);
  EXPECT_TRUE(frame.empty());
  samples[500].value[0] += 3;
  encoder.advance(samples, frame);
  EXPECT_LE(frame.size(), 7U);
}

TEST(Table, RowsPastTheLimitAreLeftOutAndRefused) {
  Encoder encoder;
  Bytes frame;
  encoder.advance(column_of(kMaxTableRows + 5), frame);
  Table roomy;
  EXPECT_TRUE(roomy.apply(frame, kMaxTableRows));
  EXPECT_EQ(roomy.rows().size(), kMaxTableRows);
  EXPECT_FALSE(Table().apply(frame, kMaxTableRows - 1));
}

TEST(Table, AFlippedBitOrALostByteIsCaughtAndEmptiesTheTable) {
  Random random(1);
  Samples samples = column_of(40);
  Encoder encoder;
  Bytes frame;
  Table sound;
  encoder.advance(samples, frame);
  ASSERT_TRUE(sound.apply(frame, kMaxTableRows));
  churn(samples, random);
  encoder.advance(samples, frame);

  // The last byte may end in padding.
  for (std::size_t bit = 0; bit < (frame.size() - 1) * 8; ++bit) {
    Bytes corrupt = frame;
    corrupt[bit / 8] ^= 1U << (bit % 8);
    Table table = sound;
    EXPECT_FALSE(table.apply(corrupt, kMaxTableRows)) << bit;
    EXPECT_TRUE(table.rows().empty());
    EXPECT_FALSE(Table(sound).apply(std::span(frame).first(bit / 8), kMaxTableRows));
  }
}

TEST(Events, ThosePastTheLimitAreLeftOutAndCorruptOnesAddNone) {
  const std::vector<Event> sent(kMaxRecordEvents + 1, {.tick = 9, .source = 4});
  Bytes payload;
  write_events(sent, 10, {16, 16}, payload);
  std::vector<Event> read;
  EXPECT_TRUE(read_events(payload, 10, {16, 16}, read));
  EXPECT_EQ(read.size(), kMaxRecordEvents);
  payload[payload.size() / 2] ^= 4U;
  EXPECT_FALSE(read_events(payload, 10, {16, 16}, read));
  EXPECT_EQ(read.size(), kMaxRecordEvents);
}

TEST(Decoder, RecordsThatBreakTheFormatAreDesyncs) {
  const auto desyncs = [](const Bytes& bytes) { return Decoder({2, 1}).apply(6, bytes).desyncs; };
  EXPECT_EQ(desyncs({1, 0, 1, 3, 16, 1, 2}), 0U);
  EXPECT_EQ(desyncs({1, 0, 1, 3, 0, 1, 2}), 1U) << "two records of one type";
  EXPECT_EQ(desyncs({1, 32, 1, 3}), 1U) << "off the map";
  EXPECT_EQ(desyncs({1, 0, 2, 3}), 1U) << "cut short";
  EXPECT_EQ(desyncs({1, 0, 1, 4}), 1U) << "an unknown rate";
  EXPECT_EQ(desyncs({1, 1, 3, 0xDC, 0, 0}), 1U) << "not followed";
  EXPECT_EQ(desyncs({1, 0x80, 0x80, 0x80, 0x80, 0, 1, 3}), 1U) << "too long a number";
}

}  // namespace
}  // namespace redoubt::replication
