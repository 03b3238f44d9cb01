#include "server/games/defense/game.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "server/engine/executor.hpp"
#include "server/game/game.hpp"
#include "server/games/defense/crowd/prefetch.hpp"
#include "server/games/defense/world.hpp"
#include "shared/core/prefetch.hpp"

namespace redoubt::defense {
namespace {

// Under this much work, counted in soldiers, a tick takes about 0.2 ms.
constexpr std::size_t kSmallMatchSoldiers = 5000;
constexpr std::size_t kSoldiersPerBody = 60;
constexpr std::size_t kSoldiersPerPartition = 8;

// Each divides the one before, so a match whose size is changing misses no checkpoint.
constexpr std::array kCheckpointPeriods{game::kCheckpointTicks, game::kCheckpointTicks / 3,
                                        game::kCheckpointTicks / 6, game::kCheckpointTicks / 12};
// Running this much again takes two cores about three seconds.
constexpr std::uint64_t kMaxSoldierTicksToRecover = 200'000'000;

std::size_t work_in_soldiers(const World& world) {
  return world.state.horde.size() + (world.state.bodies.size() * kSoldiersPerBody) +
         (world.partitions * kSoldiersPerPartition);
}

// A join or leave without a participant id keeps its order, as older journals require.
bool changes_seats(const Command& command) {
  if (const auto* join = std::get_if<Join>(&command.action)) return join->participant != kNobody;
  if (const auto* leave = std::get_if<Leave>(&command.action)) return leave->participant != kNobody;
  return std::holds_alternative<Vacate>(command.action);
}

// A stable insertion sort, since commands mostly come in order and std::stable_sort allocates.
void sort_commands(std::vector<Command>& commands) {
  const auto key = [](const Command& command) {
    return std::tuple(!changes_seats(command), command.player, command.sequence);
  };
  for (auto next = commands.begin(); next != commands.end(); ++next) {
    std::rotate(std::ranges::upper_bound(commands.begin(), next, key(*next), {}, key), next,
                next + 1);
  }
}

void prefetch_world(const World& world) {
  constexpr std::size_t kMaxPartitions = 100;  // this many fit in the cache at once
  const State& state = world.state;
  prefetch(&world, sizeof world);
  prefetch_elements(state.structures.list, state.bodies.rigid, state.bodies.actors,
                    world.sites.fixtures, world.routes.foot.obstacles);
  if (world.census.occupied.size() > kMaxPartitions) return;
  for (const PartitionId id : world.census.occupied)
    prefetch(&state.horde.partitions[id], sizeof(PartitionSoldiers));
  for (const PartitionId id : world.census.occupied)
    prefetch_partition(state.horde.partitions[id], world.routes.foot.mesh.tile(id));
}

// Another release, or another build of Recast, may cut a tile into other polygons.
void forget_wrong_polygons(PartitionSoldiers& soldiers, const nav::Tile& tile) {
  constexpr float kMostOverEdgeM = 0.05F;
  for (std::size_t row = 0; row < soldiers.size(); ++row) {
    std::uint16_t& polygon = soldiers.polygon[row];
    const Vec3 at = soldiers.position(row);
    if (polygon >= tile.polygons.size() ||
        !tile.outlines[polygon].contains(flat(at), kMostOverEdgeM))
      polygon = kLost;
  }
}

}  // namespace

struct Game::Parts {
  Parts(Setup match_setup, Publisher* publisher)
      : setup(std::move(match_setup)), world(setup, publisher) {}

  Setup setup;
  World world;
  engine::Executor executor{tick_stages(), world};
};

Game::Game(Setup setup, Publisher* publisher)
    : parts_(std::make_unique<Parts>(std::move(setup), publisher)) {}
Game::~Game() = default;

std::vector<std::string_view> Game::stage_names() { return engine::names_of(tick_stages()); }

engine::Graph Game::stage_graph() {
  return engine::derive_graph({tick_stages().begin(), tick_stages().end()});
}

const engine::TickTiming& Game::tick(std::span<const Command> commands,
                                     const engine::Schedule& schedule) {
  World& world = parts_->world;
  prefetch_world(world);
  if (is_checkpoint_due()) world.simulation.reset();
  world.inbox.commands.assign(commands.begin(), commands.end());
  sort_commands(world.inbox.commands);
  world.events.list.clear();
  world.events.messages.clear();
  return parts_->executor.run(schedule);
}

std::span<const CommandResult> Game::results() const { return parts_->world.results.list; }
const Setup& Game::setup() const { return parts_->setup; }
const Rules& Game::rules_in_force() const { return *parts_->world.setup.rules; }
const State& Game::state() const { return parts_->world.state; }
const Routes& Game::routes() const { return parts_->world.routes; }
const Boosts& Game::boosts() const { return parts_->world.boosts; }
const Casualties& Game::casualties() const { return parts_->world.casualties; }
std::span<const std::string> Game::messages() const { return parts_->world.events.messages; }
std::vector<std::string> Game::take_printed() { return parts_->world.script.take_printed(); }

std::span<const StructureChange> Game::structure_changes() const {
  return parts_->world.structure_changes.list;
}

EntityCounts Game::entity_counts() const {
  const Bodies& bodies = state().bodies;
  EntityCounts entity_counts{.enemies = state().horde.size(),
                             .bodies = bodies.size(),
                             .structures = state().structures.list.size()};
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    entity_counts.enemies += static_cast<std::size_t>(bodies.actors[row].is_living_enemy());
    entity_counts.bodies_awake += static_cast<std::size_t>(!bodies.rigid[row].asleep);
  }
  return entity_counts;
}

std::uint64_t Game::state_hash() const {
  SerialFork fork;
  return state_hash(fork);
}

std::uint64_t Game::state_hash(Fork& fork) const {
  const World& world = parts_->world;
  const auto [foot, vehicle] = world.record_routes();
  return hash_of(world.state, foot, vehicle, fork);
}

bool Game::is_small() const { return work_in_soldiers(parts_->world) < kSmallMatchSoldiers; }

bool Game::is_checkpoint_due() const {
  const Tick tick = state().progress.tick;
  if (tick % kCheckpointPeriods.back() != 0) return false;
  const std::uint64_t work = work_in_soldiers(parts_->world);
  for (const Tick period : kCheckpointPeriods) {
    if (work * period <= kMaxSoldierTicksToRecover) return tick % period == 0;
  }
  return true;
}

Checkpoint Game::save() {
  Checkpoint checkpoint;
  SerialFork fork;
  save(checkpoint, fork);
  return checkpoint;
}

void Game::save(Checkpoint& checkpoint, Fork& fork) {
  World& world = parts_->world;
  world.simulation.reset();
  auto [foot, vehicle] = world.record_routes();
  checkpoint.foot_routes = std::move(foot);
  checkpoint.vehicle_routes = std::move(vehicle);

  // The binding stops compiling if the state gets a field that is not copied here.
  const auto& [progress, players, structures, horde, bodies, ids, totals, mode] = world.state;
  Horde copy = std::move(checkpoint.state.horde);
  copy.partitions.resize(world.partitions);
  fork.each(world.partitions,
            [&](std::size_t id) { copy.partitions[id] = world.state.horde.partitions[id]; });
  checkpoint.state = {progress, players, structures, std::move(copy), bodies, ids, totals, mode};
}

Result<> Game::restore(Checkpoint checkpoint) {
  World& world = parts_->world;
  if (Result<> fit = check_fit(checkpoint, world.setup); !fit) return fit;
  world.state = std::move(checkpoint.state);
  world.setup = parts_->setup;
  world.script = Script(world.setup);
  world.script.put_in_force(world.state.mode.modifiers, world.setup);
  world.simulation.reset();
  world.restore_routes(checkpoint.foot_routes, checkpoint.vehicle_routes);
  for (PartitionId id = 0; id < world.partitions; ++id) {
    forget_wrong_polygons(world.state.horde.partitions[id], world.routes.foot.mesh.tile(id));
  }
  return {};
}

}  // namespace redoubt::defense
