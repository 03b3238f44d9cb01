#include "server/game/command.hpp"

#include <gmock/gmock.h>

#include "shared/core/random.hpp"

namespace redoubt::game {
namespace {

using testing::ElementsAre;

struct Row {
  ParticipantId participant = kNobody;
  PlayerId seat = kNoPlayer;
  bool present = false;
  int score = 0;

  bool operator==(const Row&) const = default;
};

std::vector<Row> after(std::vector<Row> rows, const std::vector<Command>& commands, bool started) {
  for (const Command& command : commands) apply_seat_change(rows, command, started);
  return rows;
}

TEST(SeatChanges, AScoreFollowsItsParticipantToAnotherSeat) {
  EXPECT_THAT(after({{1, 0, true, 9}}, {{0, 0, Vacate{}}, {0, 0, Join{2}}, {3, 0, Join{1}}}, true),
              ElementsAre(Row{1, 3, true, 9}, Row{2, 0, true, 0}));
}

TEST(SeatChanges, ThoseWhoLeaveBeforeTheStartAreForgotten) {
  EXPECT_THAT(after({{1, 0, true}, {2, 1, true}, {3, 2, true}},
                    {{0, 0, Vacate{}}, {1, 0, Leave{2}}, {2, 0, Start{}}}, false),
              ElementsAre(Row{3, 2, true}));
}

TEST(SeatChanges, AJoinNamesThePlayerWhomARecoveryMadeUp) {
  EXPECT_THAT(after({{kNobody, 0, true, 9}}, {{0, 0, Join{4}}}, true),
              ElementsAre(Row{4, 0, true, 9}));
}

TEST(SeatChanges, NoSeatEverHasTwoPlayers) {
  Random random(1);
  std::vector<Row> rows;
  for (int i = 0; i < 2000; ++i) {
    Command command{static_cast<PlayerId>(random.below(3)), 0, Join{random.below(5)}};
    if (random.below(4) == 0) command.action = Vacate{};
    apply_seat_change(rows, command, /*has_started=*/true);
    ASSERT_EQ(std::ranges::count(rows, command.player, &Row::seat),
              std::holds_alternative<Join>(command.action) ? 1 : 0);
  }
}

}  // namespace
}  // namespace redoubt::game
