#include "server/net/ticket.hpp"

#include <gmock/gmock.h>

#include "shared/core/random.hpp"
#include "tests/net/ticket_fixture.hpp"

namespace redoubt::net {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string verdict_on(const std::string& text, std::chrono::seconds now = 1500s) {
  const Result<Ticket> ticket = read_ticket(text, kFixtureKey, Date(now));
  return ticket ? "good" : ticket.error().cause;
}

// Pairs of a fixture's name and a part of the result on it.
void expect_verdicts(const TicketRules& rules,
                     const std::vector<std::pair<const char*, const char*>>& cases) {
  for (const auto& [name, result] : cases) {
    const Result<Ticket> ticket =
        read_ticket(ticket_fixture(name), kFixtureKey, Date(1500s), rules);
    EXPECT_THAT(ticket ? "good" : ticket.error().cause, HasSubstr(result)) << name;
  }
}

TEST(Tickets, OneFromAnotherLibraryIsRead) {
  const Ticket ticket = read_ticket(ticket_fixture("good"), kFixtureKey, Date(1500s)).value();
  EXPECT_EQ(ticket.account, "u-42");
  EXPECT_EQ(ticket.name, "Zoë 界");
  EXPECT_EQ(ticket.match, "k3v9");
  EXPECT_EQ(read_ticket(ticket_fixture("nulls"), kFixtureKey, Date(1500s)).value().name, "");
}

TEST(Tickets, AreGoodFromJustBeforeTheirStartUntilTheirExpiry) {
  EXPECT_EQ(verdict_on(ticket_fixture("good"), 969s), "The ticket is not valid yet.");
  EXPECT_EQ(verdict_on(ticket_fixture("good"), 970s), "good");
  EXPECT_EQ(verdict_on(ticket_fixture("nulls"), 1999s), "good");
  EXPECT_EQ(verdict_on(ticket_fixture("nulls"), 2000s), "The ticket has expired.");
}

TEST(Tickets, EachFaultIsNamed) {
  for (const auto& [name, complaint] :
       std::vector<std::pair<const char*, const char*>>{{"alg_none", "HS256"},
                                                        {"hs512", "HS256"},
                                                        {"says_none", "HS256"},
                                                        {"says_rs256", "HS256"},
                                                        {"other_key", "not signed for this server"},
                                                        {"numeric_alg", "malformed"},
                                                        {"not_json", "malformed"},
                                                        {"not_an_object", "malformed"},
                                                        {"no_expiry", "no expiry"},
                                                        {"text_expiry", "numbers"},
                                                        {"no_account", "no account"},
                                                        {"numeric_account", "sub is not a string"},
                                                        {"long_name", "longer than 32"},
                                                        {"control_name", "control character"}}) {
    EXPECT_THAT(verdict_on(ticket_fixture(name)), HasSubstr(complaint)) << name;
  }
  EXPECT_THAT(verdict_on(std::string(kMaxTicketBytes, 'A') + ticket_fixture("good")),
              HasSubstr("2048"));
}

TEST(Tickets, AnAudienceMustBeThisServers) {
  expect_verdicts({}, {{"plain", "good"}, {"aud_ours", "ticket_audience"}});
  expect_verdicts({.audiences = {"all", "eu-1"}}, {{"plain", "good"},
                                                   {"aud_ours", "good"},
                                                   {"aud_list", "good"},
                                                   {"aud_other", "not this server's"},
                                                   {"aud_case", "not this server's"},
                                                   {"aud_empty", "not this server's"},
                                                   {"aud_number", "not a string"}});
  expect_verdicts({.audiences = {"eu-1"}, .needs_audience = true},
                  {{"plain", "no audience"}, {"aud_ours", "good"}});
}

TEST(Tickets, AnIssuerIsCheckedOnceOneIsNamed) {
  expect_verdicts({}, {{"iss_other", "good"}});
  expect_verdicts({.issuer = "studio"},
                  {{"iss_ours", "good"}, {"iss_other", "(iss)"}, {"plain", "(iss)"}});
}

TEST(Tickets, AnUnknownHeaderIsIgnoredUnlessItIsCritical) {
  expect_verdicts({}, {{"unknown_header", "good"},
                       {"crit", "(crit)"},
                       {"crit_empty", "(crit)"},
                       {"crit_null", "(crit)"}});
}

TEST(Tickets, AnyTypeWillDoUntilOneIsNamed) {
  expect_verdicts({}, {{"typ_small", "good"},
                       {"typ_full", "good"},
                       {"typ_access", "good"},
                       {"typ_number", "malformed"}});
  expect_verdicts({.type = "ticket+jwt"},
                  {{"typ_own", "good"}, {"typ_access", "(typ)"}, {"plain", "(typ)"}});
}

TEST(Tickets, AnIdIsAStringAndIsKeptUntilTheWholeSecondAfterItsExpiry) {
  expect_verdicts({}, {{"jti_number", "jti"}, {"jti_empty", "jti"}});
  const auto read = [](const char* name) {
    return read_ticket(ticket_fixture(name), kFixtureKey, Date(1500s)).value();
  };
  EXPECT_EQ(read("jti").id, "one");
  EXPECT_TRUE(read("good").expiry == Date(2001s));
  EXPECT_TRUE(read("jti_for_ever").expiry > read("jti").expiry);
}

TEST(Tickets, OneThatIsSignedHereMeetsTheRules) {
  const TicketRules rules{{"eu-1"}, true, "studio", "ticket+jwt"};
  const std::string text =
      sign_ticket({.account = "u1", .id = "7"}, Date(2000s), kFixtureKey, rules).value();
  EXPECT_EQ(read_ticket(text, kFixtureKey, Date(1500s), rules).value().id, "7");
}

TEST(Tickets, NoneSurvivesDamageOrBeingCutShort) {
  const std::string good = sign_ticket({"u1", "Ada", "k3"}, Date(2000s), kFixtureKey).value();
  ASSERT_EQ(verdict_on(good), "good");
  Random random(1);
  for (std::size_t i = 0; i < good.size(); ++i) {
    std::string damaged = good;
    damaged[i] = static_cast<char>(damaged[i] ^ (1 + random.below(255)));
    EXPECT_NE(verdict_on(damaged), "good") << i;
    EXPECT_NE(verdict_on(good.substr(0, i)), "good") << i;
  }
}

TEST(Tickets, OneThatWouldBeRefusedIsNotSigned) {
  EXPECT_FALSE(sign_ticket({" "}, Date(2000s), kFixtureKey));
  EXPECT_FALSE(sign_ticket({"u1", "\xff"}, Date(2000s), kFixtureKey));
}

}  // namespace
}  // namespace redoubt::net
