#include "server/games/rally/game.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/stored_state.hpp"
#include "server/games/rally/stages/stages.hpp"
#include "server/games/rally/starting_grid.hpp"
#include "server/games/rally/wire/messages.hpp"
#include "server/games/rally/wire/scene.hpp"

namespace redoubt::rally {
namespace {

constexpr std::size_t kMostCarsOnOneThread = 100;
constexpr float kDebugReachM = 2 * kPartitionM;

// Whether a tick can run on it. A checkpoint has a checksum, but may come from elsewhere.
bool is_sound(const State& state, const Rules& rules) {
  const std::size_t count = state.vehicles.size();
  const auto is_team = [&](Team team) {
    return rules.teams ? team == 1 || team == 2 : team == kNoTeam;
  };
  const auto is_driver = [&](const Driver& driver) {
    const bool has_own_seat =
        driver.seat < kSeats && std::ranges::count(state.drivers, driver.seat, &Driver::seat) == 1;
    return (driver.seat == kNoPlayer || has_own_seat) && driver.strength <= Strength::strong &&
           is_team(driver.team) && (rules.teams || !driver.carries_flag);
  };
  const auto is_body = [](const physics::Body& body) {
    return std::isfinite(physics::sum_of(body.position + body.velocity + body.spin)) &&
           std::abs(glm::length(body.rotation) - 1) < 0.01F;
  };
  const auto is_flag = [&](const Flag& flag) {
    return flag.carrier == kNoEntity || (rules.teams && is_team(flag.carrier_team));
  };
  return state.drivers.size() == count && state.cars.size() == count &&
         state.plans.size() == count && state.inputs.seats.size() == kSeats &&
         state.progress.team_scores.size() == (rules.teams ? 2U : 0U) &&
         std::ranges::all_of(state.drivers, is_driver) &&
         std::ranges::all_of(state.flags.list, is_flag) &&
         std::ranges::all_of(state.vehicles, is_body, &physics::Vehicle::body) &&
         std::ranges::all_of(state.crates.list, is_body);
}

}  // namespace

Result<std::unique_ptr<Game>> Game::create(Setup setup) {
  return check_room(setup).map([&] { return std::make_unique<Game>(std::move(setup)); });
}

Game::Game(Setup setup)
    : game::Game(setup.course),
      world_(std::move(setup), broadcaster()),
      executor_(tick_stages(), world_) {}

const engine::TickTiming& Game::tick(Commands commands, const engine::Schedule& schedule) {
  world_.commands = commands;
  return executor_.run(schedule);
}

void Game::hold(Commands /*seat_changes*/) {
  const State& s = state();
  broadcaster().hold(Scene(s.progress, s.vehicles, s.drivers, s.cars, s.crates, s.flags, {}));
}

game::Status Game::status() const {
  const Progress& progress = state().progress;
  const std::size_t cars = state().vehicles.size();
  return {progress.tick,
          progress.elapsed,
          progress.phase,
          cars <= kMostCarsOnOneThread,
          {.bodies = cars + state().crates.list.size()}};
}

std::vector<game::Player> Game::players() const {
  std::vector<game::Player> all;
  all.reserve(state().players.size());
  for (const Player& player : state().players) {
    all.push_back({.participant = player.participant,
                   .seat = player.seat,
                   .present = player.present,
                   .stats = {{"flags", player.flags},
                             {"crashes", player.crashes},
                             {"team", player.team},
                             {"won", player.has_won ? 1 : 0}}});
  }
  return all;
}

std::uint64_t Game::hash(Fork& /*fork*/) const { return engine::hash_state(state()); }

game::StateEncoder Game::save(Fork& /*fork*/) {
  return [copy = std::make_shared<const State>(state())](game::Bytes& bytes) {
    engine::save_state(*copy, bytes);
  };
}

Result<> Game::restore(game::ByteView bytes) {
  Result<State> loaded = engine::load_state<State>(bytes);
  if (!loaded) return fail(loaded.error());
  if (loaded->version != State().version) return fail("", "it was written by a later release");
  if (!is_sound(*loaded, setup().rules)) return fail("", "its cars and flags do not fit its rules");
  world_.state = std::move(*loaded);
  world_.radar = {};
  return {};
}

stream::GameFields Game::describe(flatbuffers::FlatBufferBuilder& builder) const {
  return {builder.CreateVector(write_setup(setup()))};
}

game::Bytes Game::seat_state(PlayerId seat) const {
  return write_own_car(state(), seat, world_.radar.at(seat));
}

std::vector<Vec3> Game::debug_lines(stream::View view) const {
  const Vec2 middle = (view.min + view.max) * 0.5F;
  if (!level().map().terrain->contains(middle)) return {};
  const Vec2 reach_m{kDebugReachM, kDebugReachM};
  std::vector<Vec3> ends = setup().course.pathfinder.edges_in(middle - reach_m, middle + reach_m);
  ends.resize(std::min(ends.size(), 2 * game::kMaxDebugLines));
  return ends;
}

}  // namespace redoubt::rally
