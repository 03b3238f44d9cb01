#include "server/net/session.hpp"

#include <gtest/gtest.h>

#include "client/cpp/messages.hpp"
#include "shared/core/random.hpp"
#include "tests/net/fake_backend.hpp"

namespace redoubt::net {
namespace {

using namespace std::chrono_literals;
using wire::Farewell;

template <class Make>
client::Bytes message_of(wire::ClientBody type, Make make_body) {
  flatbuffers::FlatBufferBuilder builder;
  builder.Finish(wire::CreateClientMessage(builder, type, make_body(builder).Union()));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

client::Bytes hello_of_versions(std::uint16_t min, std::uint16_t max) {
  return message_of(wire::ClientBody::Hello,
                    [&](auto& builder) { return wire::CreateHello(builder, min, max); });
}

struct Client {
  explicit Client(SessionRegistry& registry)
      : outbox(std::make_shared<Outbox>(registry.limits, [] {})), session(registry, {}, outbox) {}

  // What the session says by itself to a command. Nothing, if it passed it on.
  std::optional<wire::Refusal> refusal_of(const client::Bytes& command, Clock::time_point now) {
    session.receive(command, now);
    const Message answer = outbox->front();
    if (!answer) return std::nullopt;
    outbox->pop();
    return flatbuffers::GetRoot<wire::ServerMessage>(answer->data())->body_as_Answer()->refusal();
  }

  std::shared_ptr<Outbox> outbox;
  Session session;
};

struct SessionTest : testing::Test {
  std::optional<Farewell> farewell_after(const std::vector<client::Bytes>& messages) {
    Client client(registry);
    for (const client::Bytes& message : messages) client.session.receive(message, now);
    return client.outbox->farewell();
  }

  FakeBackend backend;
  SessionRegistry registry{.backend = &backend};
  Clock::time_point now{1h};
  client::Bytes hello = client::hello_message("", "Ada");
};

TEST_F(SessionTest, QueuesAreMeasuredEvenWhenNothingLeavesThem) {
  const Client stalled(registry);
  const Client slow(registry);
  stalled.outbox->send(std::make_shared<client::Bytes>(100'000));
  slow.outbox->send(std::make_shared<client::Bytes>(1000));
  registry.measure_queues();
  registry.measure_queues();
  EXPECT_NEAR(static_cast<double>(registry.traffic.queues.bytes), 101'000, 200);
  EXPECT_NEAR(static_cast<double>(registry.traffic.queues.longest_bytes), 100'000, 100);
  EXPECT_EQ(registry.traffic.queues.congested, 1);
}

TEST_F(SessionTest, RelaysViewsAndCommandsAfterHelloAndLeavesWhenItEnds) {
  EXPECT_EQ(farewell_after({hello, client::view_message({}, {9, 9}), client::start_message(1)}),
            std::nullopt);
  EXPECT_EQ(backend.views, 1);
  EXPECT_EQ(backend.commands, 1);
  EXPECT_EQ(backend.clients, 0);
  EXPECT_EQ(registry.traffic.clients, 0);
}

TEST_F(SessionTest, WantsHelloFirstAndOnlyOnce) {
  EXPECT_EQ(farewell_after({client::start_message(1)}), Farewell::Malformed);
  EXPECT_EQ(farewell_after({hello, hello, client::start_message(1)}), Farewell::Malformed);
  EXPECT_EQ(backend.commands, 0);
}

TEST_F(SessionTest, TakesAnyRangeOfVersionsThatHoldsItsOwn) {
  EXPECT_EQ(farewell_after({hello_of_versions(1, 9)}), std::nullopt);
  EXPECT_EQ(farewell_after({hello_of_versions(0, 0)}), Farewell::UnsupportedVersion);
  EXPECT_EQ(farewell_after({hello_of_versions(900, 901)}), Farewell::UnsupportedVersion);
}

TEST_F(SessionTest, PassesOnNamesInAnyScriptAsTyped) {
  std::string longest;
  for (std::size_t i = 0; i < kMaxNameCharacters; ++i) longest += "界";
  for (const std::string& name : {longest, std::string("<img src=x onerror=alert(1)>")}) {
    EXPECT_EQ(farewell_after({client::hello_message("", " " + name + "\r\n")}), std::nullopt);
    EXPECT_EQ(backend.client.name, name);
  }
}

TEST_F(SessionTest, RefusesNamesThatAreTooLongOrNotText) {
  for (const char* name : {"123456789012345678901234567890123", "a\nb", "\x1b[2J", "\xff",
                           "\xc0\xaf", "\xed\xa0\x80", "\xe7\x95"}) {
    EXPECT_EQ(farewell_after({client::hello_message("", name)}), Farewell::Malformed) << name;
  }
}

TEST_F(SessionTest, RefusesBodiesAndActionsThatAreAbsentOrUnknown) {
  const auto command_of = [](wire::Action type, bool with_table) {
    return message_of(wire::ClientBody::Command, [&](auto& builder) {
      return wire::CreateCommand(builder, 1, type,
                                 with_table ? wire::CreateStart(builder).Union() : 0);
    });
  };
  const auto no_table = [](auto&) { return flatbuffers::Offset<void>(); };
  for (const client::Bytes& message :
       {client::Bytes{}, command_of(wire::Action::Build, false),
        command_of(wire::Action::NONE, true), command_of(static_cast<wire::Action>(99), true),
        message_of(wire::ClientBody::View, no_table),
        client::vote_message(1, static_cast<wire::Motion>(3)), client::preview_message(0, 0, {}),
        message_of(wire::ClientBody::Preview,
                   [](auto& builder) { return wire::CreatePreview(builder, 1); })}) {
    EXPECT_EQ(farewell_after({hello, message}), Farewell::Malformed);
  }
  EXPECT_EQ(backend.commands, 0);
}

TEST_F(SessionTest, ADamagedCommandIsEitherRelayedOrRepliedTo) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    client::Bytes message = client::build_message(1, 0, {3, 4});
    message[random.below(message.size())] = static_cast<std::uint8_t>(random.next());
    const int relayed_before = backend.relayed();
    Client client(registry);
    client.session.receive(hello, now);
    client.session.receive(message, now);
    EXPECT_EQ(backend.relayed() - relayed_before, client.outbox->front() ? 0 : 1);
  }
}

TEST_F(SessionTest, AnswersTooFastBeyondTheBurstUntilTimeRefillsIt) {
  Client client(registry);
  client.session.receive(hello, now);
  for (std::uint32_t i = 1; i <= 301; ++i) client.session.receive(client::start_message(i), now);
  EXPECT_EQ(backend.commands, 300);
  const auto* answer =
      flatbuffers::GetRoot<wire::ServerMessage>(client.outbox->front()->data())->body_as_Answer();
  EXPECT_EQ(answer->sequence(), 301);
  EXPECT_EQ(answer->refusal(), wire::Refusal::TooFast);

  for (int i = 0; i < 200; ++i) client.session.receive(client::start_message(1), now + 1s);
  EXPECT_EQ(backend.commands, 400);
  for (int i = 0; i < 400; ++i) client.session.receive(client::start_message(1), now + 1h);
  EXPECT_EQ(backend.commands, 700);
  EXPECT_EQ(registry.traffic.limit_hits.of(Limit::commands), 201);
}

TEST_F(SessionTest, TheFastestHandDraggingWallsOverAPoorLinkLosesNoCommand) {
  constexpr int kLongestDrag = 40;  // MAX_LINE_CELLS in the browser client
  Client client(registry);
  client.session.receive(hello, now);
  Random random(1);
  Clock::time_point released = now;
  Clock::time_point stalled_until = now;
  // Two drags a second for five minutes, with the view and the preview changing in every frame.
  for (int drag = 0; drag < 600; ++drag) {
    released += 500ms;
    if (drag % 30 == 0) stalled_until = released + std::chrono::milliseconds(random.below(3000));
    const Clock::time_point arrival = std::max(released, stalled_until);
    for (int frame = 0; frame < 30; ++frame) {
      client.session.receive(client::view_message({}, {9, 9}), arrival);
      client.session.receive(client::preview_message(1, 0, {}), arrival);
    }
    for (int wall = 0; wall < kLongestDrag; ++wall) {
      client.session.receive(client::build_message(1, 0, {wall, drag}), arrival);
    }
  }
  EXPECT_EQ(backend.commands, 600 * kLongestDrag);
  EXPECT_EQ(client.outbox->front(), nullptr);
}

TEST_F(SessionTest, AFloodOfAnyKindOfMessageEndsTheSession) {
  std::vector<client::Bytes> messages(5000, client::view_message({}, {9, 9}));
  messages.front() = hello;
  EXPECT_EQ(farewell_after(messages), std::nullopt);
  messages.push_back(client::inspect_message(true));
  EXPECT_EQ(farewell_after(messages), Farewell::TooMany);
}

TEST_F(SessionTest, BadTextIsRefusedAndTheClientStays) {
  Client client(registry);
  client.session.receive(hello, now);
  std::string longest;
  for (std::size_t i = 0; i < kMaxChatCharacters; ++i) longest += "😀";
  EXPECT_EQ(client.refusal_of(client::chat_message(1, longest + "\n"), now), std::nullopt);
  for (const client::Bytes& command :
       {client::chat_message(1, longest + "!"), client::chat_message(1, " "),
        client::chat_message(1, "a\nb"), client::chat_message(1, std::string("a\0b", 3)),
        client::chat_message(1, "\xff"), client::profile_message(1, std::string(33, 'x'))}) {
    EXPECT_EQ(client.refusal_of(command, now), wire::Refusal::BadText);
  }
  EXPECT_EQ(backend.commands, 1);
}

TEST_F(SessionTest, ChatAndPingsHaveTighterLimitsThatLeaveBuildingAlone) {
  Client client(registry);
  client.session.receive(hello, now);
  const auto count_passed = [&](const client::Bytes& command) {
    int passed = 0;
    for (int i = 0; i < 50; ++i) passed += client.refusal_of(command, now) ? 0 : 1;
    return passed;
  };
  EXPECT_EQ(count_passed(client::chat_message(1, "hi")), 5);
  EXPECT_EQ(count_passed(client::ping_message(1, {})), 20);
  EXPECT_EQ(count_passed(client::build_message(1, 0, {})), 50);
  now += 2s;
  EXPECT_EQ(count_passed(client::chat_message(1, "hi")), 2);
  EXPECT_EQ(count_passed(client::ping_message(1, {})), 8);
}

TEST_F(SessionTest, AnEchoComesStraightBack) {
  Client client(registry);
  client.session.receive(hello, now);
  client.session.receive(client::echo_message(77), now);
  const auto* reply = flatbuffers::GetRoot<wire::ServerMessage>(client.outbox->front()->data());
  EXPECT_EQ(reply->body_as_Echo()->token(), 77);
  EXPECT_EQ(backend.relayed(), 0);
}

TEST_F(SessionTest, AFullServerTakesAClientOnceAnotherHasLeft) {
  registry.limits.clients = 1;
  Client first(registry);
  first.session.receive(hello, now);
  EXPECT_EQ(farewell_after({hello}), Farewell::ServerFull);
  first.session.leave();
  EXPECT_EQ(farewell_after({hello}), std::nullopt);
}

TEST_F(SessionTest, StoppingDismissesThoseWhoAreThereAndThoseWhoCome) {
  Client present(registry);
  present.session.receive(hello, now);
  registry.stop();
  EXPECT_EQ(present.outbox->farewell(), Farewell::ShuttingDown);
  EXPECT_EQ(farewell_after({hello}), Farewell::ShuttingDown);
  EXPECT_EQ(backend.clients, 0);
}

}  // namespace
}  // namespace redoubt::net
