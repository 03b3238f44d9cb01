// Inputs on their way through a real match and its journal, on an injected clock.
#include <gtest/gtest.h>

#include "tests/games/rally/test_rally.hpp"
#include "tests/host/stored_match.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/simulated_disk.hpp"

namespace redoubt::rally {
namespace {

using How = host::Recovered::How;

const State& state_of(const host::StoredMatch& run) {
  return dynamic_cast<const Game&>(run.match->game()).state();
}

// Small, with a ridge across it that throws a fast car into the air.
terrain::Map ridge() {
  terrain::Map map{"field", "field", terrain::flat_ground({64, 128})};
  terrain::level_ground(map.terrain, {{0, 2, 64}, {64, 2, 64}, 0, 7});
  return map;
}

struct StoredRally : testing::Test {
  void open(const std::filesystem::path& folder, store::FileSystem& files) {
    SerialFork fork;
    run.emplace(folder, catalog, files);
    run->open(std::make_shared<match::Room>(
                  match::MatchConfig{.id = "abc", .game = "rally", .seats = kSeats}),
              host::load_for(game_type(), ridge(), fork).value(),
              {{"few", "version = 1\ncars = 3\ncrates = 5\nscore_to_win = 0"}});
    ada.emplace(*run->room, "Ada");
    run->update();
    run->ask(*ada, 1, match::Move(game::Start{}));
  }

  [[nodiscard]] Tick tick() const { return run->match->game().status().tick; }
  [[nodiscard]] const physics::Vehicle& car() const {
    return state_of(*run).vehicles[car_in_seat(state_of(*run).drivers, 0).value()];
  }

  // Ada drives to and fro over the ridge.
  void send_input() {
    const physics::Body& body = car().body;
    if (std::abs(body.position.z - goal.z) < 15) goal.z = 128 - goal.z;
    const float steer = 3 * cross(flat(forward_of(body)), direction(goal - flat(body.position)));
    run->room->input(ada->id, {tick() + 1, write_controls({1, std::clamp(steer, -1.0F, 1.0F)})});
  }

  void drive_until(const std::function<bool()>& done) {
    while (!done()) {
      ASSERT_LT(tick(), 6000);
      send_input();
      run->update();
    }
  }

  match::SimulatedDisk disk{1};
  host::Catalog catalog{game::Registry({&defense::game_type(), &game_type()})};
  std::optional<host::StoredMatch> run;
  std::optional<match::JoinedClient> ada;
  Vec2 goal{32, 15};
};

TEST_F(StoredRally, AMatchThatDiesInMidJumpResumesWithTheSameHash) {
  open("data", disk);
  drive_until([&] {
    return tick() > game::kCheckpointTicks && tick() % kTicksPerSecond == 0 &&
           car().wheels_down == 0 && car().body.position.y > 2.5F;
  });
  const std::uint64_t hash = run->hash();
  run.reset();
  disk.cut_power();
  ASSERT_EQ(run.emplace("data", catalog, disk).recover(), How::exactly);
  EXPECT_EQ(run->hash(), hash);
  EXPECT_EQ(car().wheels_down, 0);
}

TEST_F(StoredRally, InputsAreWrittenOnceASecondAndNeverAnswered) {
  open("data", disk);
  drive_until([&] { return tick() == 120; });
  int writes = 0;
  for (int i = 0; i < 90; ++i) {
    run->room->input(ada->id, {tick(), write_controls({1, i % 2 == 0 ? 1.0F : -1.0F})});
    run->update_alone();
    while (host::ManualWorkers::run_one(run->workers.writes)) ++writes;
  }
  EXPECT_EQ(writes, 3);
  EXPECT_EQ(ada->link->all<wire::Answer>().size(), 1);
}

TEST_F(StoredRally, AFloodOfInputsAndASpectatorsChangeNothing) {
  const auto hash_with = [&](int copies) {
    const ScratchFolder data;
    open(data.path(), store::local_file_system());
    const match::JoinedClient spectator(*run->room, "Eve", true);
    goal = {32, 15};
    drive_until([&] {
      for (int i = 0; i < copies; ++i) {
        send_input();
        run->room->input(ada->id, {UINT32_MAX - i, {1, 1, 1}});
        run->room->input(spectator.id, {tick(), {1, 1, 1}});
      }
      return tick() == 300;
    });
    EXPECT_TRUE(spectator.link->all<wire::SeatState>().empty());
    const std::uint64_t hash = run->hash();
    run.reset();
    return hash;
  };
  EXPECT_EQ(hash_with(0), hash_with(200));
}

TEST_F(StoredRally, ASeatIsToldHowEarlyItsInputCameAndItsCarStopsWhenItFallsSilent) {
  open("data", disk);
  drive_until([&] { return tick() == 120; });
  EXPECT_EQ(ada->link->last<wire::SeatState>().input_lead().value(), 1);
  EXPECT_GT(glm::length(car().body.velocity), 5);
  run->update(360);
  EXPECT_FALSE(ada->link->last<wire::SeatState>().input_lead().has_value());
  EXPECT_LT(glm::length(car().body.velocity), 1);
}

// Run it with --gtest_also_run_disabled_tests when the state gets a new version, and keep the old.
TEST_F(StoredRally, DISABLED_WriteAFixture) {
  const std::filesystem::path folder = "tests/games/rally/fixtures/data_new";
  ASSERT_TRUE(std::filesystem::create_directory(folder));
  open(folder, store::local_file_system());
  drive_until([&] { return tick() == game::kCheckpointTicks + 60; });
}

TEST_F(StoredRally, Version1Resumes) {
  const ScratchFolder data;
  data.copy_in("tests/games/rally/fixtures/data_v1");
  EXPECT_LE(run.emplace(data.path(), catalog).recover(), How::reapplied);
  EXPECT_EQ(tick(), game::kCheckpointTicks + 60);
  EXPECT_EQ(state_of(*run).vehicles.size(), 3);
  EXPECT_GT(state_of(*run).progress.captures, 0);
  EXPECT_EQ(match::in_seat(*run->room, 0).name, "Ada");
  run.reset();
}

}  // namespace
}  // namespace redoubt::rally
