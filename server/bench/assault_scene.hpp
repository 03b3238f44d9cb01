// The scene `assault`: a match as a server hosts it, but for the sockets. It is journalled, hashed,
// checkpointed and recorded in a temporary folder, and has a player and viewers.
#pragma once

#include <memory>

#include "server/bench/report.hpp"
#include "server/bench/scene.hpp"

namespace redoubt::bench {

class AssaultScene {
 public:
  // Builds the fort and plays until the horde has jammed, in the caller's pool.
  [[nodiscard]] static Result<std::unique_ptr<AssaultScene>> make(const SceneOptions& options);

  AssaultScene();
  ~AssaultScene();

  // The wall time is that of the match's whole update. Work and span are the stages'.
  const engine::TickTiming& tick(const engine::Schedule& schedule);

  [[nodiscard]] const defense::Game& game() const;
  [[nodiscard]] std::uint64_t bytes_published() const;
  // It waits for the disk, and counts the checkpoints written since the warm-up.
  [[nodiscard]] AssaultTotals totals() const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::bench
