#include "tests/games/sprint/sprint.hpp"

#include <algorithm>
#include <tuple>

#include "server/engine/executor.hpp"
#include "server/engine/stored_state.hpp"

namespace redoubt::sprint {
namespace {

constexpr float kFinishM = 20;
constexpr std::uint8_t kTopSpeedMps = 40;

// ---- State: plain data, so the engine can hash, save and load it. New fields go at the ends.

struct Runner {
  game::ParticipantId participant = game::kNobody;
  PlayerId seat = kNoPlayer;
  bool present = false;
  float distance_m = 0;
  std::uint8_t speed_mps = 0;
};

struct Race {
  Tick tick = 0;
  Tick elapsed = 0;
  wire::Phase phase = wire::Phase::Preparing;
  std::vector<Runner> runners;
};

using Commands = std::span<const game::Command>;
using Results = std::vector<game::CommandResult>;

// ---- What clients see: a ball for each runner, and the leader's distance in the status.

class RaceScene final : public stream::Scene {
 public:
  explicit RaceScene(const Race& race) : race_(race) {}

  [[nodiscard]] Tick tick() const override { return race_.tick; }

  [[nodiscard]] stream::SnapshotWriter capture_status() const override {
    float lead_m = 0;
    for (const Runner& runner : race_.runners) lead_m = std::max(lead_m, runner.distance_m);
    return stream::snapshot_with(race_.tick, race_.elapsed, race_.phase,
                                 {static_cast<std::uint8_t>(lead_m)});
  }

  void list_bodies(std::vector<replication::Body>& bodies) const override {
    for (const Runner& runner : race_.runners) {
      if (runner.seat == kNoPlayer) continue;
      bodies.push_back({.id = runner.participant,
                        .role = replication::Role::ball,
                        .position = {runner.distance_m, 1, 2 * (runner.seat + 1)}});
    }
  }

 private:
  const Race& race_;
};

// ---- Stages. Each takes what it reads, as const, and then what it writes.

// A command is one byte: the new speed.
game::CommandResult set_speed(Race& race, const game::Command& command, const game::Bytes& data) {
  const auto runner = std::ranges::find(race.runners, command.player, &Runner::seat);
  if (runner == race.runners.end() || race.phase != wire::Phase::Running) {
    return {command.sequence, wire::Refusal::NotNow, "The race is not on."};
  }
  if (data.size() != 1 || data[0] > kTopSpeedMps) {
    return {command.sequence, wire::Refusal::NotAllowed, "No ball rolls that fast."};
  }
  runner->speed_mps = data[0];
  return {command.sequence};
}

void apply_commands(const Commands& commands, Race& race, Results& results) {
  results.clear();
  for (const game::Command& command : commands) {
    const bool has_started = race.phase != wire::Phase::Preparing;
    game::apply_seat_change(race.runners, command, has_started);
    if (const auto* action = std::get_if<game::Action>(&command.action)) {
      results.push_back(set_speed(race, command, action->data));
    } else if (std::holds_alternative<game::Start>(command.action) && !has_started) {
      race.phase = wire::Phase::Running;
    }
  }
}

void roll(Race& race) {
  ++race.tick;
  if (race.phase != wire::Phase::Running) return;
  ++race.elapsed;
  for (Runner& runner : race.runners) {
    if (runner.present) runner.distance_m += static_cast<float>(runner.speed_mps) * kTickSeconds;
    if (runner.distance_m >= kFinishM) race.phase = wire::Phase::Won;
  }
}

void capture(const Race& race, stream::Broadcaster& broadcaster, Fork& fork) {
  broadcaster.capture(RaceScene(race), fork);
}

void publish(stream::Broadcaster& broadcaster, Fork& fork) { broadcaster.publish(fork); }

// Stages name their data by type.
struct World {
  stream::Broadcaster& broadcaster;
  Race race;
  Commands commands;
  Results results;

  template <class Data>
  Data& get() {
    return std::get<Data&>(std::tie(broadcaster, race, commands, results));
  }
};

const std::vector<engine::Stage<World>>& stages() {
  using engine::reads;
  using engine::writes;
  const engine::StageMaker<World> stage;
  static const std::vector<engine::Stage<World>> kStages{
      stage("commands", apply_commands, reads<Commands>, writes<Race, Results>),
      stage("roll", roll, reads<>, writes<Race>),
      stage("capture", capture, reads<Race>, writes<stream::Broadcaster>),
      stage("publish", publish, reads<>, writes<stream::Broadcaster>),
  };
  return kStages;
}

// ---- The engine's interface: a Game for each match, a Level for each map, and one GameType.

class SprintGame final : public game::Game {
 public:
  using Game::Game;

  const engine::TickTiming& tick(Commands commands, const engine::Schedule& schedule) override {
    world_.commands = commands;
    return executor_.run(schedule);
  }
  [[nodiscard]] std::span<const game::CommandResult> results() const override {
    return world_.results;
  }
  void hold(Commands /*seat_changes*/) override { broadcaster().hold(RaceScene(world_.race)); }

  [[nodiscard]] game::Status status() const override {
    return {world_.race.tick, world_.race.elapsed, world_.race.phase};
  }
  [[nodiscard]] std::vector<game::Player> players() const override {
    std::vector<game::Player> all;
    all.reserve(world_.race.runners.size());
    for (const Runner& runner : world_.race.runners) {
      all.push_back({.participant = runner.participant,
                     .seat = runner.seat,
                     .present = runner.present,
                     .stats = {{"metres", static_cast<std::int64_t>(runner.distance_m)}}});
    }
    return all;
  }

  [[nodiscard]] std::uint64_t hash(Fork& /*fork*/) const override {
    return engine::hash_state(world_.race);
  }
  [[nodiscard]] game::StateEncoder save(Fork& /*fork*/) override {
    return [race = world_.race](game::Bytes& bytes) { engine::save_state(race, bytes); };
  }
  [[nodiscard]] Result<> restore(game::ByteView state) override {
    return engine::load_state<Race>(state).map([&](const Race& race) { world_.race = race; });
  }

 private:
  World world_{broadcaster()};
  engine::Executor executor_{stages(), world_};
};

class SprintLevel final : public game::Level {
 public:
  explicit SprintLevel(const terrain::Map& source)
      : Level(game_type(),
              {source.name, std::make_shared<terrain::Terrain>(source.terrain), source.dressing}) {}

  [[nodiscard]] Result<std::unique_ptr<game::Game>> create_game(
      const game::Settings& /*settings*/) const override {
    return std::make_unique<SprintGame>(*this);
  }
};

class SprintType final : public game::GameType {
 public:
  SprintType() : GameType("sprint", "Roll your ball over the line first.") {}

  [[nodiscard]] std::vector<std::string_view> stage_names() const override {
    return engine::names_of(stages());
  }
  [[nodiscard]] std::uint64_t simulation_version() const override { return 1; }
  [[nodiscard]] Result<std::shared_ptr<const game::Level>> load_level(
      terrain::Map& map, Fork& /*fork*/, const game::LoadProgress& /*progress*/) const override {
    return std::make_shared<const SprintLevel>(map);
  }
};

}  // namespace

const game::GameType& game_type() {
  static const SprintType kType;
  return kType;
}

}  // namespace redoubt::sprint
