#include "loadtest/bots/tickets.hpp"

#include <gtest/gtest.h>

#include "server/net/ticket.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

constexpr net::Date kSignedAt{1'790'000'000s};

TEST(Tickets, AreAcceptedByAServerForTenMinutes) {
  const TicketIssuer issuer{std::string(32, 's')};
  const std::string ticket = issuer.sign("bot-7", kSignedAt);
  const net::Ticket read = net::read_ticket(ticket, issuer.secret, kSignedAt + 599s).value();
  EXPECT_EQ(read.account, "bot-7");
  EXPECT_EQ(read.id, "");
  EXPECT_FALSE(net::read_ticket(ticket, issuer.secret, kSignedAt + 600s));
  EXPECT_EQ(TicketIssuer{}.sign("bot-7", kSignedAt), "");
}

TEST(Tickets, MeetAServersRulesAndMayBeSingleUse) {
  const TicketIssuer issuer{std::string(32, 's'), "play", "studio", "ticket+jwt", true};
  const auto id = [&] {
    return net::read_ticket(issuer.sign("bot-7", kSignedAt), issuer.secret, kSignedAt,
                            {{"play"}, true, "studio", "ticket+jwt"})
        .value()
        .id;
  };
  const std::string first = id();
  EXPECT_EQ(first.size(), 32U);
  EXPECT_NE(id(), first);
}

}  // namespace
}  // namespace redoubt::loadtest
