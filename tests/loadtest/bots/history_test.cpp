#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "loadtest/bots/history_recorder.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

struct History : testing::Test {
  static Clock::time_point at(Clock::duration time) { return Clock::time_point(time); }

  template <class Table>
  const Table& finished(flatbuffers::Offset<Table> root) {
    builder.Finish(root);
    const std::uint8_t* bytes = builder.GetBufferPointer();
    message.assign(bytes, bytes + builder.GetSize());
    builder.Clear();
    return *flatbuffers::GetRoot<Table>(message.data());
  }

  const wire::Answer& answer(std::uint32_t sequence, bool durable) {
    return finished(
        wire::CreateAnswer(builder, sequence, 30, wire::Refusal::Accepted, 0, 0, durable));
  }

  void play(std::uint32_t sequence, bool durable) {
    recorder.on_answer(answer(sequence, durable), client::start_message(sequence), at(1s), at(2s));
  }

  std::vector<client::Bytes> reconnect() {
    return recorder.on_welcome(finished(wire::CreateWelcome(builder)), at(3s));
  }

  [[nodiscard]] std::vector<nlohmann::json> events(const std::string& name) const {
    std::vector<nlohmann::json> found;
    std::ifstream lines(folder.path("history"));
    for (std::string line; std::getline(lines, line);) {
      if (const auto event = nlohmann::json::parse(line); event.at("event") == name)
        found.push_back(event);
    }
    return found;
  }

  flatbuffers::FlatBufferBuilder builder;
  client::Bytes message;
  ScratchFolder folder;
  HistoryFile file{folder.path("history")};
  HistoryRecorder recorder{file, 7, "m"};
  client::World world;
};

TEST_F(History, AWaitLastsUntilTheTicksRiseAgain) {
  recorder.on_snapshot(100, at(10s));
  recorder.poll(at(10100ms));
  EXPECT_TRUE(events("stall").empty());
  recorder.poll(at(11s));
  recorder.on_snapshot(80, at(12s));
  recorder.on_snapshot(80, at(13s));
  recorder.on_snapshot(82, at(14s));
  recorder.on_snapshot(84, at(14100ms));
  EXPECT_EQ(events("stall").size(), 1U);
  EXPECT_THAT(events("resume"),
              ElementsAre(nlohmann::json::parse(
                  R"({"event":"resume","at":14,"match":"m","client":7,"since":10})")));
}

TEST_F(History, OnlyTheLatestDurableCommandsAreRepeatedAfterAReconnect) {
  for (std::uint32_t sequence = 1; sequence <= 12; ++sequence) play(sequence, sequence != 12);
  const std::vector<client::Bytes> repeats = reconnect();
  ASSERT_EQ(repeats.size(), 8U);
  EXPECT_EQ(repeats.front(), client::start_message(4));
  EXPECT_TRUE(recorder.on_repeated_answer(answer(11, true), at(4s)));
  EXPECT_FALSE(recorder.on_repeated_answer(answer(11, true), at(4s)));
  EXPECT_FALSE(recorder.on_repeated_answer(answer(12, true), at(4s)));
  EXPECT_EQ(events("answer").size(), 12U);
  EXPECT_EQ(events("repeat").size(), 1U);
}

TEST_F(History, AClientLeavesOnlyOnceWhatItLastSawIsDurable) {
  play(1, true);
  EXPECT_EQ(recorder.leave(world, at(3s)), client::start_message(1));
  EXPECT_EQ(recorder.leave(world, at(3s)), std::nullopt);
  EXPECT_TRUE(recorder.on_repeated_answer(answer(1, false), at(4s)));
  EXPECT_TRUE(recorder.leave(world, at(4s)));

  // Another owner's answer says nothing of what the last one showed.
  reconnect();
  EXPECT_TRUE(recorder.on_repeated_answer(answer(1, true), at(5s)));
  EXPECT_FALSE(recorder.has_left());

  EXPECT_TRUE(recorder.leave(world, at(5s)));
  EXPECT_TRUE(recorder.on_repeated_answer(answer(1, true), at(6s)));
  EXPECT_TRUE(recorder.has_left());
  ASSERT_EQ(events("leave").size(), 1U);
  EXPECT_EQ(events("leave")[0].at("durable"), true);
}

TEST_F(History, AFileThatIsFullOrCannotBeMadeIsAnError) {
  HistoryFile small(folder.path("small"), 40);
  EXPECT_TRUE(small.check());
  small.append("more than there is room for");
  EXPECT_THAT(small.check().error().message(), testing::HasSubstr("limit of 40 bytes"));
  EXPECT_THAT(HistoryFile(folder.path("no/such")).check().error().message(),
              testing::HasSubstr("cannot write the file"));
}

}  // namespace
}  // namespace redoubt::loadtest
