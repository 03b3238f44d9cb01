// Passwords, tickets, bans, hosts and origins, over HTTP and in Hello.
#include <gtest/gtest.h>

#include "client/cpp/messages.hpp"
#include "server/net/session.hpp"
#include "tests/net/fake_backend.hpp"
#include "tests/net/hello.hpp"

namespace redoubt::net {
namespace {

using namespace std::chrono_literals;
using wire::Farewell;

constexpr const char* kKey = "a key for tests, of 32 bytes or more";

struct AccessControlTest : testing::Test {
  AccessControlTest() {
    registry.access.today = [this] { return today; };
    registry.access.hosts = {"den.example"};
  }

  // The problem's code, or "ok".
  std::string screen(Request request) {
    request.peer = peer;
    request.received = now;
    const std::optional<Problem> problem = registry.access_control.screen(request);
    account = request.account;
    return problem ? problem->code : "ok";
  }

  std::string list_with(const std::string& secret) {
    return screen({.method = "GET", .path = "/api/matches", .authorization = "Bearer " + secret});
  }

  std::string open_from(const std::string& origin, const std::string& host = "den.example:7777") {
    return screen({.method = "GET", .path = "/ws", .host = host, .origin = origin});
  }

  std::optional<Farewell> farewell_for(const Credentials& knock) {
    outbox = std::make_shared<Outbox>(registry.limits, [] {});
    Session session(registry, peer, outbox);
    session.receive(hello_of(knock), now);
    return outbox->farewell();
  }

  [[nodiscard]] std::string sign(const Ticket& ticket) const {
    return sign_ticket(ticket, today + 60s, kKey).value();
  }

  FakeBackend backend;
  SessionRegistry registry{.backend = &backend};
  Peer peer{.network = "192.0.2.1"};
  Clock::time_point now{1h};
  Date today{1000s};
  std::shared_ptr<Outbox> outbox;  // of the last session
  std::string account;             // of the last request
};

TEST_F(AccessControlTest, AnOpenServerTakesGuestsAndBelievesNoTicket) {
  EXPECT_EQ(list_with("stale"), "ok");
  EXPECT_EQ(farewell_for({.password = "stale", .ticket = sign({"u1"})}), std::nullopt);
  EXPECT_EQ(backend.client.account, "");
}

TEST_F(AccessControlTest, APasswordGuardsHelloAndAllTheApiButTheCatalog) {
  registry.access.password = "süß 100%";
  EXPECT_EQ(farewell_for({}), Farewell::WrongPassword);
  EXPECT_EQ(farewell_for({.password = "süß", .spectator = true}), Farewell::WrongPassword);
  EXPECT_EQ(farewell_for({.password = "süß 100%\n"}), std::nullopt);
  EXPECT_EQ(list_with("s%C3%BC%C3%9F%20100%25"), "ok");
  EXPECT_EQ(list_with("süß 100%"), "ok");
  EXPECT_EQ(list_with("s"), "wrong_password");
  for (const char* path : {"/api/matches", "/api/replays", "/api/replays/k3/reels/0", "/api/new"}) {
    EXPECT_EQ(screen({"GET", path}), "password_required") << path;
  }
  for (const char* path : {"/", "/app.js", "/ws", "/api/catalog", "/api/maps/meadow.png"}) {
    EXPECT_EQ(screen({"GET", path}), "ok") << path;
  }
  EXPECT_EQ(registry.traffic.denials.password, 2);
}

TEST_F(AccessControlTest, AGuesserLearnsNothingOnceItsAllowanceIsSpent) {
  registry.access.password = "right";
  for (int i = 0; i < 100; ++i) ASSERT_EQ(list_with("right"), "ok");
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(list_with("wrong"), "wrong_password");
    EXPECT_EQ(farewell_for({.password = "wrong"}), Farewell::WrongPassword);
  }
  EXPECT_EQ(list_with("right"), "too_many_guesses");
  EXPECT_EQ(farewell_for({.password = "right"}), Farewell::TooMany);
  EXPECT_EQ(farewell_for({.match_id = "k3", .token = "seat"}), std::nullopt);
  EXPECT_TRUE(registry.access_control.admit("right", "", {.network = "192.0.2.2"}, now));
  now += 4s;
  EXPECT_EQ(list_with("right"), "ok");
}

TEST_F(AccessControlTest, ASeatsTokenStandsInOnlyForAPlayerWhoNamesTheMatch) {
  registry.access.password = "right";
  EXPECT_EQ(farewell_for({.token = "seat"}), Farewell::WrongPassword);
  EXPECT_EQ(farewell_for({.match_id = " ", .token = "seat"}), Farewell::WrongPassword);
  EXPECT_EQ(farewell_for({.match_id = "k3", .token = "seat", .spectator = true}),
            Farewell::WrongPassword);
}

TEST_F(AccessControlTest, ATicketNamesItsAccountUntilItExpires) {
  registry.access.ticket_secret = kKey;
  const std::string ticket = sign({"u1"});
  EXPECT_EQ(farewell_for({.password = kKey}), Farewell::BadTicket);
  EXPECT_EQ(list_with(""), "ticket_required");
  EXPECT_EQ(list_with("junk"), "bad_ticket");
  EXPECT_EQ(list_with(ticket), "ok");
  EXPECT_EQ(account, "u1");
  EXPECT_EQ(farewell_for({.ticket = ticket}), std::nullopt);
  EXPECT_EQ(backend.client.account, "u1");
  EXPECT_EQ(backend.client.name, "Typed");
  today += 60s;
  EXPECT_EQ(list_with(ticket), "bad_ticket");
  EXPECT_EQ(farewell_for({.ticket = ticket}), Farewell::BadTicket);
  EXPECT_EQ(farewell_for({.match_id = "k3", .token = "seat", .ticket = ticket}), std::nullopt);
}

TEST_F(AccessControlTest, OnlyATicketThatHasANameFixesIt) {
  registry.access.ticket_secret = kKey;
  EXPECT_EQ(farewell_for({.ticket = sign({"u1", "Ada"})}), std::nullopt);
  EXPECT_EQ(backend.client.name, "Ada");
  EXPECT_TRUE(backend.client.name_is_fixed);
  EXPECT_EQ(farewell_for({.ticket = sign({"u1"})}), std::nullopt);
  EXPECT_FALSE(backend.client.name_is_fixed);
}

TEST_F(AccessControlTest, ATicketForOneMatchLeadsThereAndNowhereElse) {
  registry.access.ticket_secret = kKey;
  const std::string ticket = sign({.account = "u1", .match = "k3"});
  EXPECT_EQ(farewell_for({.ticket = ticket}), std::nullopt);
  EXPECT_EQ(backend.client.match_id, "k3");
  EXPECT_EQ(farewell_for({.match_id = "K3", .ticket = ticket}), std::nullopt);
  EXPECT_EQ(farewell_for({.match_id = "k4", .ticket = ticket}), Farewell::BadTicket);
  EXPECT_EQ(screen({.method = "POST", .path = "/api/matches", .authorization = "bearer " + ticket}),
            "ticket_for_one_match");
}

TEST_F(AccessControlTest, WithBothSecretsEitherWillDo) {
  registry.access.password = "a.b.c";
  registry.access.ticket_secret = kKey;
  EXPECT_EQ(list_with("a.b.c"), "ok");
  EXPECT_EQ(list_with(sign({"u1"})), "ok");
  EXPECT_EQ(list_with(""), "password_required");
  EXPECT_EQ(list_with("x" + sign({"u1"})), "bad_ticket");
}

TEST_F(AccessControlTest, OnlyThisSiteAndThoseListedMayOpenAWebSocketOrPost) {
  registry.access.origins = {"https://example.org"};
  for (const char* origin : {"", "http://den.example:7777", "https://example.org"}) {
    EXPECT_EQ(open_from(origin), "ok") << origin;
  }
  EXPECT_EQ(open_from("https://den.example", "Den.Example:443"), "ok");
  EXPECT_EQ(open_from("http://[::1]:7777", "[::1]:7777"), "ok");
  for (const char* origin :
       {"null", "http://", "http://:80", "http://den.example", "http://den.example:7778",
        "http://example.org", "https://example.org.evil.example", "http://den.example:7777@x"}) {
    EXPECT_EQ(open_from(origin), "bad_origin") << origin;
    EXPECT_EQ(open_from(origin, ""), "bad_origin") << origin;
    EXPECT_EQ(screen({.method = "POST", .path = "/api/matches", .origin = origin}), "bad_origin");
  }
  registry.access.origins = {"*"};
  EXPECT_EQ(open_from("null"), "ok");
}

TEST_F(AccessControlTest, AnotherSitesNameIsRefusedOnEveryRouteUnlessAProxyPassedIt) {
  for (const char* path : {"/", "/ws", "/api/catalog", "/api/matches"}) {
    EXPECT_EQ(screen({.method = "GET", .path = path, .host = "evil.example"}), "bad_host") << path;
  }
  EXPECT_EQ(registry.traffic.denials.host, 4);
  peer.via_proxy = true;
  EXPECT_EQ(open_from("https://evil.example", "evil.example"), "ok");
}

TEST_F(AccessControlTest, ABannedAddressCannotEvenTryAPassword) {
  registry.access.password = "right";
  registry.access.banned = [](const std::string& network, const std::string& /*account*/) {
    return network == "192.0.2.1" ? std::optional<std::string>("No.") : std::nullopt;
  };
  for (const char* password : {"right", "wrong"}) {
    EXPECT_EQ(list_with(password), "banned");
    EXPECT_EQ(farewell_for({.password = password}), Farewell::Banned);
  }
  EXPECT_EQ(farewell_for({.match_id = "k3", .token = "seat"}), Farewell::Banned);
  EXPECT_EQ(registry.traffic.denials.ban, 5);
  peer.network = "192.0.2.2";
  EXPECT_EQ(list_with("right"), "ok");
}

TEST_F(AccessControlTest, ATicketWithAnIdIsSpentOnlyByTheSeatThatItWins) {
  registry.access.ticket_secret = kKey;
  const std::string ticket = sign({.account = "u1", .id = "one"});
  const auto does_all_else = [&] {
    EXPECT_EQ(list_with(ticket), "ok");
    EXPECT_EQ(farewell_for({.ticket = ticket, .spectator = true}), std::nullopt);
    EXPECT_EQ(farewell_for({.match_id = "k3", .token = "seat", .ticket = ticket}), std::nullopt);
  };
  does_all_else();
  registry.limits.clients = 0;
  EXPECT_EQ(farewell_for({.ticket = ticket}), Farewell::ServerFull);
  registry.limits.clients = 1;
  EXPECT_EQ(farewell_for({.ticket = ticket}), std::nullopt);
  EXPECT_EQ(farewell_for({.ticket = ticket}), Farewell::BadTicket);
  does_all_else();
}

TEST_F(AccessControlTest, NothingIsSentUntilTheTicketsIdHasBeenStored) {
  registry.access.ticket_secret = kKey;
  Spent stored;
  registry.used_tickets.store_with([&](const UsedTicket&, auto done) { stored = std::move(done); });
  EXPECT_EQ(farewell_for({.ticket = sign({.account = "u1", .id = "one"})}), std::nullopt);
  outbox->send(std::make_shared<const std::vector<std::uint8_t>>(1));
  EXPECT_TRUE(outbox->next_batch().empty());
  stored(Spending::first);
  EXPECT_FALSE(outbox->next_batch().empty());
}

TEST_F(AccessControlTest, ATicketThatTheClusterDoesNotConfirmGetsAGoodbyeInPlaceOfItsWelcome) {
  registry.access.ticket_secret = kKey;
  Spent stored;
  registry.used_tickets.store_with([&](const UsedTicket&, auto done) { stored = std::move(done); });
  const std::string ticket = sign({.account = "u1", .id = "one"});
  const auto welcome = std::make_shared<const std::vector<std::uint8_t>>(1);
  for (const auto& [spending, farewell] : {std::pair(Spending::unknown, Farewell::Recovering),
                                           std::pair(Spending::repeated, Farewell::BadTicket)}) {
    ASSERT_EQ(farewell_for({.ticket = ticket}), std::nullopt);
    outbox->send(welcome);
    stored(spending);
    EXPECT_EQ(outbox->farewell(), farewell);
    EXPECT_EQ(outbox->next_batch().size(), 1);
    EXPECT_NE(outbox->front(), welcome);
  }
  EXPECT_EQ(farewell_for({.ticket = ticket}), Farewell::BadTicket);
}

TEST_F(AccessControlTest, CommandsWaitForTheTicketAndCountOnlyIfItIsGood) {
  registry.access.ticket_secret = kKey;
  Spent stored;
  registry.used_tickets.store_with([&](const UsedTicket&, auto done) { stored = std::move(done); });
  for (const Spending spending : {Spending::repeated, Spending::first}) {
    Session session(registry, peer, std::make_shared<Outbox>(registry.limits, [] {}));
    const std::string id = spending == Spending::first ? "good" : "reused";
    session.receive(hello_of({.ticket = sign({.account = "u1", .id = id})}), now);
    session.receive(client::start_message(1), now);
    EXPECT_EQ(backend.commands, 0);
    stored(spending);
    session.receive_deferred(now);
    EXPECT_EQ(backend.commands, spending == Spending::first ? 1 : 0);
  }
}

TEST_F(AccessControlTest, AtTheLimitOfUsedTicketsNewOnesWaitAndNoneIsForgottenEarly) {
  registry.access.ticket_secret = kKey;
  registry.limits.used_tickets = 1;
  const std::string first = sign({.account = "u1", .id = "one"});
  EXPECT_EQ(farewell_for({.ticket = first}), std::nullopt);
  today += 59s;
  const std::string second = sign({.account = "u1", .id = "two"});
  EXPECT_EQ(farewell_for({.ticket = second}), Farewell::ServerFull);
  EXPECT_EQ(registry.traffic.limit_hits.of(Limit::used_tickets), 1);
  EXPECT_EQ(farewell_for({.ticket = first}), Farewell::BadTicket);
  EXPECT_EQ(farewell_for({.ticket = sign({"u1"})}), std::nullopt);
  today += 1s;
  EXPECT_EQ(farewell_for({.ticket = second}), std::nullopt);
}

TEST_F(AccessControlTest, TheServicePassesEveryCheckOfItsAddressButOnlyOnItsOwnRoutes) {
  registry.access.password = "right";
  registry.access.ticket_secret = kKey;
  peer.is_service = true;
  for (const char* path : {"/api/replays", "/api/textures", "/api/matchesx", "/api/resultsx"}) {
    EXPECT_EQ(screen({"GET", path}), "service_token_forbidden") << path;
  }
  Request socket{.method = "GET", .path = "/ws", .peer = peer, .received = now};
  EXPECT_FALSE(registry.access_control.screen(socket));
  EXPECT_FALSE(socket.peer.is_service);

  registry.access.banned = [](const auto&, const auto&) { return "No."; };
  EXPECT_EQ(screen({"GET", "/"}), "banned");
  for (int i = 0; i < 2000; ++i) screen({"GET", "/"});
  EXPECT_EQ(screen({"GET", "/"}), "too_many_requests");
  for (const char* path : {"/api/matches", "/api/matches/k3", "/api/results", "/api/results/k3"}) {
    EXPECT_EQ(screen({"GET", path}), "ok") << path;
  }
  EXPECT_EQ(screen({"POST", "/api/matches"}), "ok");
}

TEST_F(AccessControlTest, AFloodOfRequestsIsRefusedAfterTenSecondsWorth) {
  for (int i = 0; i < 2000; ++i) ASSERT_EQ(screen({"GET", "/"}), "ok");
  EXPECT_EQ(screen({"GET", "/"}), "too_many_requests");
}

}  // namespace
}  // namespace redoubt::net
