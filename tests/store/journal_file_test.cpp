#include "server/store/journal_file.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "protocol/journal_generated.h"

namespace redoubt::store {
namespace {

JournalFile read_900(ByteView bytes, Tick start = 900) {
  return read_journal(bytes, start, "journal").value();
}

struct JournalFileTest : testing::Test {
  JournalFileTest() {
    add({.simulation = 77, .tick = 900, .roster_state = roster_state});
    for (std::uint32_t i = 1; i <= 4; ++i) {
      add({.step = Step{.tick = 900 + i, .commands = {{0, i, game::Action{{1, 2}, i}}}},
           .receipts = {{0, wire::Refusal::NotTheOwner, i, 901 + i}}});
    }
  }

  void add(const Entry& entry) {
    append_entry(bytes, entry);
    ends.push_back(bytes.size());
  }

  [[nodiscard]] std::size_t whole_entries_in(std::size_t size) const {
    return std::ranges::upper_bound(ends, size) - ends.begin();
  }

  RosterState roster_state{
      {{{"Ольга", 3, "token", "key", "41", "192.0.2.1", true},
        2,
        Participant::Status::left,
        5,
        true}},
      {{{{"name cy", "key 12"}, wire::Farewell::Banned, "Walls"}}, true, 3, "key 9", 2},
      true,
      "192.0.2.9",
      "next",
      {{2, 17}}};
  Bytes bytes = file_header(kJournalFormat);
  std::vector<std::size_t> ends;
};

TEST_F(JournalFileTest, ReadsAsItWasWritten) {
  const JournalFile journal = read_900(bytes);
  ASSERT_EQ(journal.entries.size(), 5);
  EXPECT_EQ(journal.damaged_at, std::nullopt);
  EXPECT_EQ(journal.entries[0].roster_state, roster_state);
  EXPECT_EQ(std::get<game::Action>(journal.entries[4].step.value().commands.at(0).action).entity,
            4);
  EXPECT_EQ(journal.entries[4].receipts.at(0).refusal, wire::Refusal::NotTheOwner);
}

TEST_F(JournalFileTest, CutAnywhereItKeepsEveryWholeEntryAndIsNotCalledDamaged) {
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const JournalFile journal = read_900(ByteView(bytes).first(size));
    ASSERT_EQ(journal.entries.size(), whole_entries_in(size)) << size;
    ASSERT_FALSE(journal.damaged_at) << size;
    Bytes zeroed = bytes;
    std::fill(zeroed.begin() + static_cast<std::ptrdiff_t>(size), zeroed.end(), 0);
    ASSERT_FALSE(read_900(zeroed).damaged_at) << size;
  }
}

TEST_F(JournalFileTest, AFlippedBitInTheHeaderCostsNothingButALaterVersionIsRefused) {
  bytes[4] = 4;
  EXPECT_EQ(read_900(bytes).entries.size(), 5);

  Bytes later = file_header({"journal", "RDJL", 4});
  flatbuffers::FlatBufferBuilder builder;
  append_record(later, finish(builder, stored::CreateEntry(builder, 1, 900, 0, 0, 0, 0, 0, 4)));
  EXPECT_EQ(read_journal(later, 900, "journal").error().remedy, "use a newer Redoubt");
}

TEST_F(JournalFileTest, AFlippedBitInAnyEntryIsCalledDamageAndCostsOnlyThatEntry) {
  for (std::size_t bit = 8 * kFileHeaderBytes; bit < 8 * bytes.size(); ++bit) {
    Bytes changed = bytes;
    changed[bit / 8] ^= 1U << (bit % 8);
    const JournalFile journal = read_900(changed);
    const std::size_t before = whole_entries_in(bit / 8);
    ASSERT_EQ(journal.damaged_at, before == 0 ? kFileHeaderBytes : ends[before - 1]) << bit;
    ASSERT_EQ(journal.entries.size(), 4) << bit;
  }
}

TEST_F(JournalFileTest, SoIsAStepThatGoesBackOrLeapsPastTheNextCheckpoint) {
  for (const Tick tick : {Tick{904}, Tick{900 + game::kCheckpointTicks}, Tick{UINT32_MAX}}) {
    Bytes longer = bytes;
    append_entry(longer, {.step = Step{.tick = tick, .hash = 1}});
    EXPECT_EQ(read_900(longer).damaged_at, bytes.size()) << tick;
  }
}

TEST(JournalFile, CommandsThatWereNumberedByArrivalFindTheirReceiptsOrNone) {
  flatbuffers::FlatBufferBuilder builder;
  // The first to arrive was a repeat, and the last a chat of seat 1.
  const Step step{
      .commands = {{0, 2, game::Action{}}, {1, 3, game::Action{}}, {0, 4, game::Action{}}}};
  std::vector<stored::Receipt> receipts;
  for (const PlayerId seat : {0, 1, 0, 1})
    receipts.emplace_back(1, 1, 0, seat, wire::Refusal::Accepted);
  const auto written = write_step(builder, step);
  const Entry entry =
      unpack_entry(finish(builder, stored::CreateEntryDirect(builder, 0, 0, 0, written, &receipts)))
          .value();
  EXPECT_EQ(entry.step->commands.at(0).sequence, 1);
  EXPECT_GT(entry.step->commands.at(1).sequence, receipts.size());
  EXPECT_EQ(entry.step->commands.at(2).sequence, 3);
}

TEST(JournalFile, TheSeatsOfVersion1BecomeParticipants) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector seats{stored::CreateSeatDirect(builder, "Eve", 0, "", "", "192.0.2.2"),
                          stored::CreateSeatDirect(builder, "Ada", 1, "token", "41", "192.0.2.1")};
  const std::vector barred{builder.CreateString("name eve")};
  const auto stored = stored::CreateRosterStateDirect(builder, &seats, &barred);
  const RosterState roster_state =
      unpack_entry(finish(builder, stored::CreateEntry(builder, 1, 0, stored)))
          .value()
          .roster_state.value();
  EXPECT_EQ(roster_state.participants.at(0).status, Participant::Status::kicked);
  EXPECT_EQ(roster_state.participants.at(1),
            (Participant{{"Ada", 1, "token", "", "41", "192.0.2.1", true},
                         2,
                         Participant::Status::seated,
                         1,
                         true}));
  EXPECT_EQ(roster_state.admission.last_id, 2);
  EXPECT_EQ(roster_state.admission.bans.at(0).identifiers, std::vector<std::string>{"name eve"});
}

TEST(JournalFile, TwoParticipantsInOneSeatAreDamage) {
  for (const PlayerId seat : {0, 1, 16}) {
    Bytes bytes = file_header(kJournalFormat);
    const RosterState roster_state{
        {{{}, 1, Participant::Status::seated, 0}, {{}, 2, Participant::Status::seated, seat}},
        {.last_id = 2}};
    append_entry(bytes, {.roster_state = roster_state});
    EXPECT_EQ(read_900(bytes).entries.size(), seat == 1 ? 1 : 0);
  }
}

TEST(JournalFile, OrdersThatShareTheirBytesCannotUnpackToFarMoreThanTheirRecord) {
  for (const std::size_t copies : {1, 1000}) {
    flatbuffers::FlatBufferBuilder builder;
    const auto data = builder.CreateVector(Bytes(1000));
    stored::OrderBuilder order(builder);
    order.add_data(data);
    order.add_verb(stored::Verb::Action);
    const std::vector orders(copies, order.Finish());
    const auto step = stored::CreateStepDirect(builder, 0, false, &orders);
    const ByteView record = finish(builder, stored::CreateEntry(builder, 1, 0, 0, step));
    EXPECT_EQ(unpack_entry(record).has_value(), copies == 1);
  }
}

TEST(JournalFile, TicksDoNotWrapRound) {
  Bytes bytes = file_header(kJournalFormat);
  append_entry(bytes, {.tick = UINT32_MAX - 5, .step = Step{.tick = UINT32_MAX, .hash = 1}});
  append_entry(bytes, {.step = Step{.tick = 0, .hash = 1}});
  EXPECT_TRUE(read_900(bytes, UINT32_MAX - 5).damaged_at);
}

TEST(JournalFile, AnEntryCannotUnpackToFarMoreThanItsRecord) {
  for (const std::size_t copies : {1, 1000}) {
    flatbuffers::FlatBufferBuilder builder;
    const std::vector bans(copies, builder.CreateString(std::string(1000, 'x')));
    const auto roster_state = stored::CreateRosterStateDirect(builder, nullptr, &bans);
    const ByteView record = finish(builder, stored::CreateEntry(builder, 1, 0, roster_state));
    EXPECT_EQ(unpack_entry(record).has_value(), copies == 1);
  }
}

}  // namespace
}  // namespace redoubt::store
