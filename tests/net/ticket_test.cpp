#include "server/net/ticket.hpp"

#include <gmock/gmock.h>

#include "shared/core/file.hpp"
#include "shared/core/random.hpp"
#include "shared/core/text.hpp"

namespace redoubt::net {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr std::string_view kKey = "a key for tests, of 32 bytes or more";

std::string fixture(std::string_view name) {
  LineReader lines(read_file("tests/net/fixtures/tickets_v1.txt", kMebibyte).value());
  while (std::optional<Line> line = lines.next()) {
    if (take_word(line->text) == name) return std::string(trim(line->text));
  }
  ADD_FAILURE() << "no ticket is called " << name;
  return {};
}

std::string verdict_on(const std::string& text, std::chrono::seconds now = 1500s) {
  const Result<Ticket> ticket = read_ticket(text, kKey, Date(now));
  return ticket ? "good" : ticket.error().cause;
}

TEST(Tickets, OneFromAnotherLibraryIsRead) {
  const Ticket ticket = read_ticket(fixture("good"), kKey, Date(1500s)).value();
  EXPECT_EQ(ticket.account, "u-42");
  EXPECT_EQ(ticket.name, "Zoë 界");
  EXPECT_EQ(ticket.match, "k3v9");
  EXPECT_EQ(read_ticket(fixture("nulls"), kKey, Date(1500s)).value().name, "");
}

TEST(Tickets, AreGoodFromJustBeforeTheirStartUntilTheirExpiry) {
  EXPECT_EQ(verdict_on(fixture("good"), 969s), "The ticket is not valid yet.");
  EXPECT_EQ(verdict_on(fixture("good"), 970s), "good");
  EXPECT_EQ(verdict_on(fixture("nulls"), 1999s), "good");
  EXPECT_EQ(verdict_on(fixture("nulls"), 2000s), "The ticket has expired.");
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
    EXPECT_THAT(verdict_on(fixture(name)), HasSubstr(complaint)) << name;
  }
  EXPECT_THAT(verdict_on(std::string(kMaxTicketBytes, 'A') + fixture("good")), HasSubstr("2048"));
}

TEST(Tickets, NoneSurvivesDamageOrBeingCutShort) {
  const std::string good = sign_ticket({"u1", "Ada", "k3"}, Date(2000s), kKey).value();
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
  EXPECT_FALSE(sign_ticket({" "}, Date(2000s), kKey));
  EXPECT_FALSE(sign_ticket({"u1", "\xff"}, Date(2000s), kKey));
}

}  // namespace
}  // namespace redoubt::net
