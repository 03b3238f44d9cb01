// What belongs to a person and not to their seat, and what a match's host may do.
#include <gtest/gtest.h>

#include "server/games/defense/seats.hpp"
#include "shared/core/file.hpp"
#include "tests/match/match_fixture.hpp"

namespace redoubt::match {
namespace {

using namespace std::chrono_literals;
using wire::Farewell;
using wire::Motion;
using wire::Refusal;

constexpr std::int32_t kPurse = 100;
constexpr std::int32_t kGunCost = 30;

struct Participants : MatchFixture {
  Participants() {
    const std::string text = read_file("tests/match/fixtures/skirmish.toml", kMebibyte).value();
    rules = defense::parse_rules(std::vector<game::RulesText>{{"skirmish", text}}, "").value();
    room = open();
    ada.emplace(enter("Ada", "192.0.2.1"));
    bob.emplace(enter("Bob", "192.0.2.2"));
  }

  JoinedClient enter(const std::string& name, const std::string& network) {
    JoinedClient client(*room, {.name = name, .network = network, .client_key = "key of " + name});
    update();
    return client;
  }

  const wire::Answer& answer(const JoinedClient& client, const Action& action) {
    EXPECT_TRUE(room->post(client.id, ++sequence, action));
    update(2);
    return client.link->last<wire::Answer>();
  }
  Refusal ask(const JoinedClient& client, const Action& action) {
    return answer(client, action).refusal();
  }
  void grant(const JoinedClient& client, const Action& action) {
    EXPECT_EQ(ask(client, action), Refusal::Accepted) << "command " << sequence;
  }
  EntityId build(const JoinedClient& client, Cell cell) {
    return answer(client, build_at(cell)).structure();
  }

  void leave_for(const JoinedClient& client, Clock::duration time) {
    room->leave(client.id);
    update();
    stall(time);
    update(2);
  }
  void play_to_the_end() {
    for (int i = 0; i < 400 && !state().progress.over(); ++i) update();
    update(2);
  }

  [[nodiscard]] const defense::State& state() const { return games[0]->state(); }
  [[nodiscard]] const defense::Player& seat(PlayerId id) const {
    return state().players.seats.at(id);
  }
  [[nodiscard]] const wire::Roster& roster() const { return ada->link->last<wire::Roster>(); }

  std::shared_ptr<Room> room;
  std::optional<JoinedClient> ada;
  std::optional<JoinedClient> bob;
  std::uint32_t sequence = 0;
};

TEST_F(Participants, ANewcomerInheritsNothingAndTheKickedPlayerStaysInTheResult) {
  const EntityId gun = build(*bob, {12, 12});
  grant(*bob, defense::to_action(defense::Give{0, kPurse - kGunCost}));
  grant(*ada, game::Start{});
  update(60);
  ASSERT_GT(seat(1).kills, 0);
  grant(*ada, Vote{Motion::Kick, 1});
  const JoinedClient cy = enter("Cy", "192.0.2.3");
  update(2);
  EXPECT_EQ(cy.link->last<wire::Welcome>().player(), 1);
  EXPECT_EQ(cy.link->all<wire::Snapshot>().at(0)->structures()->Get(0)->owner(), kNoPlayer);

  update(60);
  grant(cy, defense::to_action(defense::Sell{gun}));
  play_to_the_end();
  const std::vector<Outcome::Player>& result = outcomes.at(0).players;
  ASSERT_EQ(result.size(), 3);
  EXPECT_EQ(std::tuple(result[1].name, result[1].left, game::stat_named(result[1].stats, "built")),
            std::tuple("Bob", true, 1));
  EXPECT_EQ(game::stat_named(result[1].stats, "kills"), state().totals.kills);
  EXPECT_EQ(std::tuple(result[2].name, game::stat_named(result[2].stats, "kills"),
                       game::stat_named(result[2].stats, "given")),
            std::tuple("Cy", 0, 0));
  EXPECT_EQ(
      state().players.seats[result[2].seat].credits - game::stat_named(result[2].stats, "earned"),
      kPurse);
  EXPECT_EQ(roster().participants()->Get(1)->figures()->given(), kPurse - kGunCost);
}

TEST_F(Participants, OneWhoseSeatWasGivenAwayGetsTheirOwnThingsBackInAnother) {
  const EntityId gun = build(*bob, {2, 2});
  const std::vector<JoinedClient> others = [&] {
    std::vector<JoinedClient> all;
    while (all.size() < 6) all.push_back(enter(std::to_string(all.size()), "192.0.2.1"));
    return all;
  }();
  grant(*ada, game::Start{});
  leave_for(*bob, kSeatReserve);
  enter("Cy", "192.0.2.3");
  grant(*ada, Vote{Motion::Kick, 5});

  const JoinedClient back(*room, Client{.token = bob->token()});
  update(2);
  EXPECT_EQ(back.link->last<wire::Welcome>().player(), 5);
  EXPECT_EQ(back.link->last<wire::Welcome>().last_sequence(), 1);
  EXPECT_EQ(seat(5).credits - seat(5).earned, kPurse - kGunCost);
  EXPECT_EQ(seat(1).credits - seat(1).earned, kPurse);
  EXPECT_EQ(ask(*ada, defense::to_action(defense::Sell{gun})), Refusal::NotTheOwner);
  grant(back, defense::to_action(defense::Sell{gun}));
}

TEST_F(Participants, AfterTheEndANewcomerWatchesAndNobodyIsRenamed) {
  grant(*ada, game::Start{});
  play_to_the_end();
  EXPECT_EQ(enter("Cy", "192.0.2.3").link->last<wire::Welcome>().player(), kNoPlayer);
  EXPECT_EQ(ask(*bob, Profile{"Zed"}), Refusal::NotNow);
  grant(*ada, Vote{Motion::Kick, 1});
  ASSERT_EQ(roster().participants()->size(), 2);
  EXPECT_EQ(roster().participants()->Get(1)->name()->str(), "Bob");
  EXPECT_FALSE(roster().participants()->Get(1)->left());
}

TEST_F(Participants, AVoteToPauseEndsWithTheMatch) {
  grant(*ada, game::Start{});
  grant(*ada, Vote{Motion::Pause});
  play_to_the_end();
  EXPECT_EQ(roster().ballot(), nullptr);
}

TEST_F(Participants, AnAccountReturnsToItsSeatFromAnotherBrowserOnly) {
  room->leave(JoinedClient(*room, Client{.account = "41", .client_key = "phone"}).id);
  const JoinedClient program(*room, Client{.account = "41"});
  const JoinedClient sister(*room, Client{.account = "42", .client_key = "phone"});
  EXPECT_FALSE(in_seat(*room, 2).connected);
  const JoinedClient laptop(*room, Client{.account = "41", .client_key = "laptop"});
  EXPECT_TRUE(in_seat(*room, 2).connected);
}

TEST_F(Participants, OneWhoLeavesTheLobbyGivesUpTheirColourAndIsInNoResult) {
  leave_for(*bob, kReturnGrace);
  EXPECT_EQ(roster().seats()->size(), 1);
  const JoinedClient cy = enter("Cy", "192.0.2.3");
  EXPECT_EQ(roster().seats()->Get(1)->colour(), 1);

  room->leave(cy.id);
  grant(*ada, game::Start{});
  play_to_the_end();
  EXPECT_EQ(outcomes.at(0).players.size(), 1);
  EXPECT_EQ(roster().seats()->size(), 1);
}

TEST_F(Participants, OneWhoHasBuiltInTheLobbyKeepsTheirSeatLonger) {
  build(*bob, {12, 12});
  leave_for(*bob, kSeatReserve - 1s);
  EXPECT_EQ(state().structures.list.size(), 1);
  stall(1s);
  EXPECT_TRUE(state().structures.list.empty());
}

TEST_F(Participants, AGiftFromOneWhoLeavesTheLobbyIsUndoneThoughItWasSpentOrPassedOn) {
  const JoinedClient cy = enter("Cy", "192.0.2.3");
  const EntityId first = build(*ada, {12, 12});
  grant(cy, defense::to_action(defense::Give{1, kPurse}));
  grant(*bob, defense::to_action(defense::Give{0, 2 * kPurse}));
  for (int x = 13; x < 20; ++x) build(*ada, {x, 12});
  room->leave(cy.id);
  grant(*ada, game::Start{});

  ASSERT_EQ(state().structures.list.size(), 3);
  EXPECT_EQ(state().structures.list[0].id, first);
  EXPECT_EQ(seat(0).credits - seat(0).earned, kPurse - (3 * kGunCost));
  EXPECT_EQ(seat(1).credits - seat(1).earned, kPurse);
  EXPECT_EQ(seat(1).given, 0);
}

TEST_F(Participants, KickingTheLastUnreadyPlayerStartsTheMatchWithoutThemOrTheirGift) {
  grant(*bob, defense::to_action(defense::Give{0, kPurse}));
  grant(*ada, Ready{});
  grant(*ada, Vote{Motion::Kick, 1});
  EXPECT_EQ(state().progress.phase, defense::Phase::running);
  EXPECT_TRUE(state().players.former.list.empty());
  EXPECT_EQ(seat(0).credits, kPurse);
}

TEST_F(Participants, AKickedPlayerCountsAgainstTheTeamForWhatTheyLeftIt) {
  const auto purses = [&] {
    return starting_credit_shares(rules, state().players, state().structures);
  };
  grant(*bob, defense::to_action(defense::Give{0, 20}));
  const EntityId gun = build(*bob, {2, 2});
  grant(*ada, game::Start{});
  EXPECT_EQ(purses(), 2);
  grant(*ada, Vote{Motion::Kick, 1});
  EXPECT_FLOAT_EQ(purses(), 1.5F);
  grant(*ada, defense::to_action(defense::Sell{gun}));
  EXPECT_FLOAT_EQ(purses(), 1.2F);
}

TEST_F(Participants, StandingInAsTheHostLetsNoStrangerFillTheMatch) {
  room->leave(bob->id);
  leave_for(*ada, kReturnGrace);
  for (int i = 0; i < 8; ++i) enter(std::to_string(i), "203.0.113.7");
  EXPECT_EQ(room->summary().players, seats_per_address(game::kDefaultSeats));
  enter("Ada", "192.0.2.1");
  EXPECT_EQ(room->roster().host()->name, "Ada");
}

TEST_F(Participants, NorKickTheOpenersFriendUntilTheOpenerIsLongGone) {
  const JoinedClient friend_of_ada = enter("Cy", "192.0.2.3");
  const JoinedClient accomplice = enter("Di", "192.0.2.2");
  leave_for(*ada, kReturnGrace);
  grant(*bob, Vote{Motion::Kick, 2});
  grant(accomplice, Vote{Motion::Kick, 2});
  stall(kVoteTime);
  EXPECT_EQ(friend_of_ada.link->farewell, std::nullopt);
  stall(kSeatReserve);
  grant(*bob, Vote{Motion::Kick, 2});
  EXPECT_EQ(friend_of_ada.link->farewell, Farewell::Kicked);
}

TEST_F(Participants, UpgradingAnAbandonedStructureIsAGift) {
  const EntityId gun = build(*bob, {2, 2});
  grant(*ada, game::Start{});
  grant(*ada, Vote{Motion::Kick, 1});
  EXPECT_EQ(ask(enter("Cy", "192.0.2.3"), defense::to_action(defense::Upgrade{gun})),
            Refusal::TooFewCredits);
  grant(*ada, defense::to_action(defense::Upgrade{gun}));
  EXPECT_EQ(std::tuple(seat(0).given, seat(0).spent), std::tuple(20, 0));
}

TEST_F(Participants, ALatecomerGivesOnlyWhatTheyHaveGained) {
  grant(*ada, game::Start{});
  const JoinedClient cy = enter("Cy", "192.0.2.3");
  EXPECT_EQ(ask(cy, defense::to_action(defense::Give{0, 1})), Refusal::TooFewCredits);
  grant(*bob, defense::to_action(defense::Give{2, 10}));
  update(2);
  EXPECT_EQ(cy.link->last<wire::Snapshot>().giftable()->Get(2), 10);
  EXPECT_EQ(ask(cy, defense::to_action(defense::Give{0, 11})), Refusal::TooFewCredits);
  grant(cy, defense::to_action(defense::Give{0, 10}));
}

TEST_F(Participants, AKickedBrowserStaysOutUnderANewNameThoughItSharesTheHostsAddress) {
  enter("Eve", "192.0.2.1");
  room->leave(enter("Eve", "192.0.2.1").id);
  grant(*ada, Vote{Motion::Kick, 2});
  const JoinedClient again(*room,
                           {.name = "New", .network = "192.0.2.1", .client_key = "key of Eve"});
  EXPECT_EQ(again.link->goodbye, "Ada, the match's host, removed you from the match.");
  EXPECT_NE(enter("Di", "192.0.2.1").id, 0);
}

TEST_F(Participants, ANameFromATicketIsNotChangedAndTheRefusalSaysSo) {
  const JoinedClient cy(*room, Client{.name = "Cy", .name_is_fixed = true});
  EXPECT_EQ(answer(cy, Profile{"Zed"}).reason()->str(), "Your name comes from your ticket.");
  grant(cy, Profile{"Cy", 7});
  EXPECT_TRUE(roster().seats()->Get(2)->name_fixed());
  EXPECT_EQ(ask(*bob, Profile{"c\u200By"}), Refusal::BadText);
  EXPECT_EQ(ask(*bob, Profile{"\u200B"}), Refusal::BadText);
}

TEST_F(Participants, OnlyTheHostStartsAndLocks) {
  EXPECT_EQ(ask(*bob, game::Start{}), Refusal::NotTheHost);
  EXPECT_EQ(ask(*bob, Lock{}), Refusal::NotTheHost);
  EXPECT_EQ(state().progress.phase, defense::Phase::preparing);
  grant(*ada, Lock{});
  EXPECT_EQ(enter("Cy", "192.0.2.3").link->farewell, Farewell::Locked);
  leave_for(*bob, kReturnGrace);
  EXPECT_NE(enter("Bob", "192.0.2.2").id, 0);
  grant(*ada, Lock{false});
  EXPECT_NE(enter("Cy", "192.0.2.3").id, 0);
  grant(*ada, game::Start{});
}

TEST_F(Participants, AnIdleHostHoldsUpTheStartForOnlySoLong) {
  stall(kHostIdleTime - 1s);
  room->set_view(ada->id, {});
  update();
  stall(kHostIdleTime - 1s);
  EXPECT_EQ(ask(*bob, game::Start{}), Refusal::NotTheHost);
  stall(1s);
  EXPECT_TRUE(roster().anyone_may_start());
  grant(*bob, game::Start{});
}

TEST_F(Participants, TheHostPassesOnWhenTheyLeaveButNotWhenTheyReload) {
  const auto host = [&] { return bob->link->last<wire::Roster>().host(); };
  grant(*ada, game::Start{});
  leave_for(*ada, kReturnGrace - 1s);
  EXPECT_EQ(host(), 0);
  stall(1s);
  EXPECT_EQ(host(), 1);
  EXPECT_EQ(ask(*bob, Vote{Motion::Kick, 0}), Refusal::NotNow);
  enter("Ada", "192.0.2.1");
  EXPECT_EQ(host(), 0);
}

TEST_F(Participants, StrangersAtOneAddressKickNeitherTheHostNorAFriend) {
  std::vector<JoinedClient> strangers;
  while (strangers.size() < seats_per_address(game::kDefaultSeats)) {
    strangers.push_back(enter(std::to_string(strangers.size()), "203.0.113.7"));
  }
  EXPECT_EQ(ask(strangers[0], Vote{Motion::Kick, 0}), Refusal::NotNow);
  for (const JoinedClient& stranger : strangers) grant(stranger, Vote{Motion::Kick, 1});
  EXPECT_EQ(roster().ballot()->needed(), strangers.size() + 1);
  room->leave(ada->id);
  update();
  ada.emplace(enter("Ada", "192.0.2.1"));
  stall(kVoteTime);
  EXPECT_EQ(bob->link->farewell, std::nullopt);

  grant(*ada, Vote{Motion::Kick, 2});
  EXPECT_EQ(enter("Next", "203.0.113.7").link->farewell, Farewell::Kicked);
}

TEST_F(Participants, ThoseWhoJoinAreToldWhatStandsOnceAndWithTheTimeThatIsLeft) {
  room->announce({"Back at noon", now + kAnnouncementLifetime});
  const JoinedClient cy = enter("Cy", "192.0.2.3");
  EXPECT_EQ(cy.link->all<wire::Notice>().size(), 1);
  EXPECT_TRUE(enter("Di", "192.0.2.4").link->last<wire::Notice>().earlier());
  EXPECT_EQ(ada->link->all<wire::Notice>().size(), 1);

  room->announce({"", now + kAnnouncementLifetime + 60s, Announcement::Kind::drain});
  stall(kAnnouncementLifetime);
  const JoinedClient ed = enter("Ed", "192.0.2.5");
  ASSERT_EQ(ed.link->all<wire::Notice>().size(), 1);
  EXPECT_EQ(ed.link->last<wire::Notice>().text()->str(), "The server stops within 60 seconds.");
}

TEST_F(Participants, ASnapshotHasWhatEachSaleWouldPay) {
  const EntityId gun = build(*ada, {2, 2});
  const auto refund = [&] {
    std::int32_t latest = -1;
    for (const wire::Snapshot* snapshot : ada->link->all<wire::Snapshot>()) {
      if (snapshot->refunds() != nullptr) latest = snapshot->refunds()->Get(0);
    }
    return latest;
  };
  update(2);
  EXPECT_EQ(refund(), kGunCost);
  grant(*ada, game::Start{});
  update(2);
  const std::int32_t promised = refund();
  EXPECT_LT(promised, kGunCost);
  grant(*ada, defense::to_action(defense::Sell{gun}));
  EXPECT_EQ(seat(0).spent, kGunCost - promised);
}

}  // namespace
}  // namespace redoubt::match
