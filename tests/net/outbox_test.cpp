#include "server/net/outbox.hpp"

#include <gtest/gtest.h>

namespace redoubt::net {
namespace {

Message bytes_of_size(std::size_t bytes) {
  return std::make_shared<const std::vector<std::uint8_t>>(bytes);
}

struct OutboxTest : testing::Test {
  std::vector<Message> drain() {
    std::vector<Message> messages;
    for (; outbox.front(); outbox.pop()) messages.push_back(outbox.front());
    return messages;
  }

  int wakes = 0;
  Outbox outbox{{.congested_bytes = 1000, .queued_bytes = 10'000}, [this] { ++wakes; }};
};

TEST_F(OutboxTest, KeepsOrderAndWakesOnlyAnIdleSocket) {
  const std::vector messages{bytes_of_size(1), bytes_of_size(2), bytes_of_size(3)};
  for (const Message& message : messages) outbox.send(message);
  EXPECT_EQ(wakes, 1);
  EXPECT_EQ(drain(), messages);
  outbox.send(bytes_of_size(4));
  EXPECT_EQ(wakes, 2);
}

TEST_F(OutboxTest, IsCongestedUntilTheReaderCatchesUp) {
  outbox.send(bytes_of_size(600));
  EXPECT_FALSE(outbox.congested());
  outbox.send(bytes_of_size(600));
  EXPECT_TRUE(outbox.congested());
  outbox.pop();
  EXPECT_FALSE(outbox.congested());
}

TEST_F(OutboxTest, KeepsATailWithItsMessageAndCountsIt) {
  const Message tail = bytes_of_size(5000);
  outbox.send(bytes_of_size(1), tail);
  outbox.send(bytes_of_size(1));
  EXPECT_EQ(outbox.next_batch().front()->tail, tail);
  EXPECT_TRUE(outbox.congested());
  outbox.pop();
  EXPECT_EQ(outbox.next_batch().front()->tail, nullptr);
  EXPECT_FALSE(outbox.congested());
}

TEST_F(OutboxTest, PassesOneMessageLargerThanItsLimit) {
  outbox.send(bytes_of_size(1'000'000));
  outbox.send(bytes_of_size(10));
  EXPECT_EQ(outbox.farewell(), std::nullopt);
  EXPECT_EQ(drain().size(), 2);
}

TEST_F(OutboxTest, ThatOverflowsKeepsOnlyTheMessageInFlightAndAGoodbye) {
  const Message in_flight = bytes_of_size(5);
  outbox.send(in_flight);
  for (int i = 0; i < 1000; ++i) outbox.send(bytes_of_size(1));
  const std::vector<Message> left = drain();
  ASSERT_EQ(left.size(), 2);
  EXPECT_EQ(left[0], in_flight);
  EXPECT_EQ(flatbuffers::GetRoot<wire::ServerMessage>(left[1]->data())->body_as_Goodbye()->reason(),
            wire::Farewell::TooSlow);
}

TEST_F(OutboxTest, TakesNothingAfterAGoodbye) {
  outbox.dismiss(wire::Farewell::MatchClosed, "first");
  outbox.dismiss(wire::Farewell::Malformed, "second");
  outbox.send(bytes_of_size(1));
  EXPECT_EQ(outbox.farewell(), wire::Farewell::MatchClosed);
  EXPECT_EQ(drain().size(), 1);
}

TEST_F(OutboxTest, NeverWakesASocketThatIsGone) {
  outbox.detach();
  outbox.send(bytes_of_size(1));
  outbox.dismiss(wire::Farewell::MatchClosed, "");
  EXPECT_EQ(wakes, 0);
  EXPECT_EQ(outbox.front(), nullptr);
}

TEST_F(OutboxTest, WhatIsSentWhileCorkedIsWrittenTogetherByWhoeverUncorks) {
  std::vector<std::size_t> batches;
  bool has_room = true;
  std::optional<Outbox> own;
  own.emplace(
      Limits{}, [this] { ++wakes; },
      [&] {
        batches.push_back(own->next_batch().size());
        own->pop(has_room ? batches.back() : 0);
        return has_room;
      });
  for (const int messages : {3, 0, 2}) {
    own->cork();
    for (int i = 0; i < messages; ++i) own->send(bytes_of_size(1));
    EXPECT_EQ(wakes, 0);
    has_room = messages != 2;
    own->uncork();
  }
  EXPECT_EQ(batches, (std::vector<std::size_t>{3, 2}));
  EXPECT_EQ(wakes, 1) << "the socket's thread is left with what did not fit";
}

TEST_F(OutboxTest, AGoodbyeDoesNotWaitForTheCork) {
  outbox.cork();
  outbox.dismiss(wire::Farewell::MatchClosed, "");
  EXPECT_EQ(wakes, 1);
}

TEST_F(OutboxTest, AnOverflowSparesTheBatchThatIsBeingWritten) {
  for (int i = 0; i < 3; ++i) outbox.send(bytes_of_size(5));
  ASSERT_EQ(outbox.next_batch().size(), 3);
  for (int i = 0; i < 1000; ++i) outbox.send(bytes_of_size(1));
  EXPECT_EQ(drain().size(), 4);
}

}  // namespace
}  // namespace redoubt::net
