// One match's simulation. It sees no clock, socket or file: commands go in, and state comes out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "server/engine/graph.hpp"
#include "server/engine/schedule.hpp"
#include "server/engine/timing.hpp"
#include "server/games/defense/caches.hpp"
#include "server/games/defense/checkpoint.hpp"
#include "server/games/defense/commands.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/publisher.hpp"
#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

struct EntityCounts {
  std::size_t enemies = 0;  // alive: on foot, thrown or driving
  std::size_t bodies = 0;
  std::size_t bodies_awake = 0;
  std::size_t structures = 0;
};

class Game {
 public:
  // The publisher, if there is one, must outlive the game.
  explicit Game(Setup setup, Publisher* publisher = nullptr);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  // The names that label metrics, traces and docs, in list order.
  [[nodiscard]] static std::vector<std::string_view> stage_names();
  [[nodiscard]] static engine::Graph stage_graph();

  // Runs one tick in the caller's oneTBB arena. The timing is valid until the next tick.
  const engine::TickTiming& tick(std::span<const Command> commands,
                                 const engine::Schedule& schedule = engine::kForkJoin);

  // One for each command of the last tick.
  [[nodiscard]] std::span<const CommandResult> results() const;
  // These four are of the last tick too.
  [[nodiscard]] const Casualties& casualties() const;
  [[nodiscard]] std::span<const StructureChange> structure_changes() const;
  [[nodiscard]] std::span<const std::string> messages() const;
  [[nodiscard]] const Boosts& boosts() const;
  // What the script has printed since the last call.
  [[nodiscard]] std::vector<std::string> take_printed();

  [[nodiscard]] const Setup& setup() const;
  // With the script's changes.
  [[nodiscard]] const Rules& rules_in_force() const;
  [[nodiscard]] const State& state() const;
  // The navmeshes and fields that enemies walk on in the next tick.
  [[nodiscard]] const Routes& routes() const;
  [[nodiscard]] EntityCounts entity_counts() const;
  [[nodiscard]] std::uint64_t state_hash() const;
  [[nodiscard]] std::uint64_t state_hash(Fork& fork) const;
  // A small match is better run with engine::kSerial, since a fork costs more than it gains there.
  [[nodiscard]] bool is_small() const;

  // True each kCheckpointTicks, and more often the more work a tick is, so that the ticks since the
  // last checkpoint never take long to run again.
  [[nodiscard]] bool is_checkpoint_due() const;

  // A game with the same setup that restores the checkpoint goes on bit for bit as this one does.
  // For that, saving drops Bullet's cached contacts. Every game does so when a checkpoint is due
  // in any case, so saving at those ticks changes nothing.
  [[nodiscard]] Checkpoint save();
  // The same, reusing the memory of an earlier checkpoint.
  void save(Checkpoint& checkpoint, Fork& fork);

  // Fails, and changes nothing, if the checkpoint does not fit this map and these rules.
  [[nodiscard]] Result<> restore(Checkpoint checkpoint);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::defense
