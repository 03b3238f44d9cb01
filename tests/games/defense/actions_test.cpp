#include "server/games/defense/wire/actions.hpp"

#include <gtest/gtest.h>

#include "client/cpp/messages.hpp"

namespace redoubt::defense {
namespace {

std::optional<game::Action> read_message(const client::Bytes& message) {
  return read_action(*flatbuffers::GetRoot<wire::ClientMessage>(message.data())->body_as_Command());
}

TEST(Actions, APriorityThatDoesNotExistIsNoCommand) {
  EXPECT_EQ(read_message(client::priority_message(1, 7, wire::Priority::MAX)).value().entity, 7);
  EXPECT_FALSE(read_message(client::priority_message(1, 7, static_cast<wire::Priority>(4))));
}

TEST(Actions, BytesThatAreNoStoredActionAreNoCommand) {
  EXPECT_FALSE(from_engine({0, 1, game::Action{}}));
  EXPECT_FALSE(from_engine({0, 1, game::Action{game::Bytes(40, 0xFF)}}));
}

}  // namespace
}  // namespace redoubt::defense
