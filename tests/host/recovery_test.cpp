#include "server/host/recovery.hpp"

#include <gmock/gmock.h>

#include <random>

#include "server/terrain/generate.hpp"
#include "tests/host/recovery_fixture.hpp"

namespace redoubt::host {
namespace {

TEST_F(RecoveryTest, AMatchThatKeepsCrashingGoesOnJustAsOneThatNeverDoes) {
  const ScratchFolder other;
  StoredMatch twin(other.path(), catalog);
  twin.open(small_ground(), defense::texts_of("classic"), 150);
  const match::JoinedClient twin_ada(*twin.room, "Ada");
  std::mt19937 random(5);
  EntityId built = kNoEntity;
  while (run->tick() < 3 * game::kCheckpointTicks) {
    run->update(random() % 200);
    twin.update(run->tick() - twin.tick());
    const Cell cell{static_cast<int>(8 + (random() % 14)), static_cast<int>(10 + (random() % 12))};
    const auto kind = static_cast<KindId>(random() % 2);
    const match::Move move = built == kNoEntity
                                 ? match::Move(defense::to_action(defense::Build{kind, cell}))
                                 : defense::to_action(defense::Sell{built});
    const wire::Answer& answer = run->ask(*ada, ++sequence, move);
    ASSERT_TRUE(answer.durable());
    built = built == kNoEntity ? answer.structure() : kNoEntity;
    twin.ask(twin_ada, sequence, move);

    ASSERT_EQ(restart(), How::exactly);
    ASSERT_EQ(run->tick(), twin.tick());
    ASSERT_EQ(run->hash(), twin.hash()) << "at tick " << twin.tick();
    rejoin();
  }
  EXPECT_GT(twin.state().players.seats[0].kills, 0);
  EXPECT_EQ(run->folder.contents()->checkpoints.size(), 2);
}

TEST_F(RecoveryTest, ItWaitsForItsPlayersAndAnswersARepeatAsBefore) {
  const EntityId tower = build().structure();
  run->update(game::kCheckpointTicks);
  ASSERT_EQ(restart(), How::exactly);
  const Tick tick = run->tick();
  const match::JoinedClient watcher(*run->room, "", true);
  run->update(60);
  EXPECT_EQ(run->tick(), tick);
  EXPECT_EQ(run->room->summary().status.state, match::MatchState::paused);

  rejoin();
  --sequence;
  EXPECT_EQ(build().structure(), tower);
  EXPECT_EQ(structures(), 1);
  EXPECT_EQ(run->room->summary().status.state, match::MatchState::running);
}

TEST_F(RecoveryTest, ATokenIsNeverWrittenDown) {
  play_past_a_checkpoint();
  for (const auto& file : fs::directory_iterator(run->folder.path())) {
    EXPECT_EQ(data.read(file.path().string()).find(token), std::string::npos) << file;
  }
}

TEST_F(RecoveryTest, APauseAndAKickOutlastACrash) {
  const match::JoinedClient bob(*run->room, "Bob");
  run->room->kick_client(bob.id, {});
  run->ask(*ada, 1, match::Vote{wire::Motion::Pause});
  ASSERT_EQ(restart(), How::exactly);
  rejoin();
  run->update(4);
  EXPECT_TRUE(ada->link->last<wire::Roster>().paused());
  EXPECT_EQ(match::JoinedClient(*run->room, "Bob").link->farewell, wire::Farewell::Kicked);
}

TEST_F(RecoveryTest, MovesThatAPauseRefusesDoNotGrowTheJournal) {
  run->ask(*ada, ++sequence, match::Vote{wire::Motion::Pause});
  run->update(2);
  const std::uintmax_t bytes = run->folder.contents()->bytes;
  for (int i = 0; i < 20; ++i) ASSERT_EQ(build().refusal(), Refusal::NotNow);
  EXPECT_EQ(run->folder.contents()->bytes, bytes);
}

TEST_F(RecoveryTest, AStrangersVisitDoesNotEndTheWait) {
  ASSERT_EQ(restart(), How::exactly);
  run->update();
  const match::JoinedClient stranger(*run->room, "Eve");
  run->update(2);
  const Tick tick = run->tick();
  run->update(4);
  run->room->leave(stranger.id);
  run->update();
  run->now += match::kRecoveredLifetime - std::chrono::minutes(1);
  EXPECT_EQ(run->update_alone(), match::NextAction::idle);
  EXPECT_EQ(run->tick(), tick);
  run->now += std::chrono::minutes(1);
  EXPECT_EQ(run->update_alone(), match::NextAction::remove);
}

TEST_F(RecoveryTest, NorCanStrangersTakeTheSeatsButOneWhoStaysMayPlay) {
  ASSERT_EQ(restart(), How::exactly);
  run->update();
  const std::vector<match::JoinedClient> strangers = match::fill_seats(*run->room);
  run->update(2);
  const Tick tick = run->tick();
  run->now += match::kSeatReserve + match::kNewcomerWait;
  run->update(4);
  EXPECT_GT(run->tick(), tick);
  EXPECT_FALSE(strangers[0].link->last<wire::Roster>().paused());
  EXPECT_EQ(match::JoinedClient(*run->room, "Eve").link->farewell, wire::Farewell::MatchFull);
  rejoin();
  EXPECT_NE(ada->id, 0);
}

TEST(RecoveredMatch, ThatHadJustEndedIsStillOver) {
  const ScratchFolder data;
  Catalog catalog{defense::only_defense()};
  std::optional<StoredMatch> run(std::in_place, data.path(), catalog);
  const std::string rules = read_file("tests/match/fixtures/skirmish.toml", kMebibyte).value();
  run->open(small_ground(), {{"skirmish", rules}});
  const match::JoinedClient ada(*run->room, "Ada");
  run->update(7);
  run->ask(ada, 1, game::Start{});
  while (!run->state().progress.over()) run->update();
  ASSERT_EQ(run.emplace(data.path(), catalog).recover(), How::exactly);
  EXPECT_TRUE(run->state().progress.over());
}

TEST(RecoveredLobby, ThatANewcomerStartsKeepsItsPlayersStructures) {
  const ScratchFolder data;
  Catalog catalog{defense::only_defense()};
  std::optional<StoredMatch> run(std::in_place, data.path(), catalog);
  run->open(small_ground(), tank_rules());
  run->ask(match::JoinedClient(*run->room, "Ada"), 1, match::build_at({16, 10}));
  ASSERT_EQ(run.emplace(data.path(), catalog).recover(), How::exactly);

  const match::JoinedClient newcomer(*run->room, "Bob");
  run->update();
  run->now += match::kReturnGrace;
  run->update();
  run->ask(newcomer, 1, match::Ready{});
  run->update(2);
  EXPECT_EQ(run->state().progress.phase, defense::Phase::running);
  EXPECT_EQ(match::in_seat(*run->room, 0).name, "Ada");
  EXPECT_EQ(run->state().structures.list.size(), 1);
}

TEST_F(RecoveryTest, ARematchAndTheOpenerOutlastARestart) {
  run->room->name_rematch("next");
  run->update();
  ASSERT_EQ(restart(), How::exactly);
  run->drain();
  ASSERT_EQ(restart(), How::exactly);
  EXPECT_EQ(run->room->rematch_id(), "next");
  EXPECT_EQ(run->room->config().opener, "192.0.2.1");
}

TEST_F(RecoveryTest, AMatchThatIsClosedLeavesNothingToResume) {
  run->room->close("");
  run->update();
  EXPECT_TRUE(store::find_stored_matches(data.path()).value().empty());
}

// Its state is large enough to be compressed in pieces, and its ticks to be saved every 10 s.
TEST_F(RecoveryTest, AVastHordeResumesFromACheckpointThatItAskedFor) {
  run.reset();
  fs::remove_all(data.path("matches"));
  terrain::Map map = match::small_field();
  map.terrain = terrain::flat_ground({256, 256});
  SerialFork fork;
  run.emplace(data.path(), catalog)
      .open(load_for(defense::game_type(), map, fork).value(), defense::texts_of("classic"),
            230'000);
  run->update((game::kCheckpointTicks / 3) + kTicksPerSecond);
  EXPECT_THAT(run->folder.contents()->checkpoints,
              testing::ElementsAre(game::kCheckpointTicks / 3));
  const std::uint64_t hash = run->hash();
  ASSERT_EQ(restart(), How::exactly);
  EXPECT_EQ(run->hash(), hash);
}

}  // namespace
}  // namespace redoubt::host
