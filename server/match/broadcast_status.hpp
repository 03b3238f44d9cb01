// The part of a Snapshot that every viewer gets, whatever its view: progress, scores, structures.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/game/publisher.hpp"
#include "server/game/rules.hpp"
#include "server/match/broadcaster.hpp"

namespace redoubt::match {

class StatusFeed {
 public:
  explicit StatusFeed(game::Rules rules);

  // Copies the status, and notes which structures differ from the last copy's.
  void capture(const game::Scene& scene);
  // A finished Snapshot. A viewer that missed the one before needs all structures.
  void write_snapshot(bool all_structures, std::span<const std::uint8_t> regions,
                      std::vector<std::uint8_t>& message) const;

 private:
  void capture_next_wave();
  void capture_structures(std::span<const game::Structure> structures);

  game::Rules rules_;
  bool has_boss_on_foot_;
  game::Progress progress_;
  std::uint32_t enemies_alive_ = 0;
  float boss_health_ = 0;
  std::vector<wire::WaveGroup> next_wave_;
  Tick next_wave_tick_ = 0;
  std::int32_t call_bonus_ = -1;
  std::vector<wire::Score> scores_;
  std::vector<wire::Figures> figures_;
  std::vector<wire::Structure> structures_;  // by id
  std::vector<wire::Structure> previous_;
  std::vector<wire::Structure> changed_;
  std::vector<EntityId> removed_;
};

}  // namespace redoubt::match
