// The part of a Snapshot that every viewer gets, whatever its view: progress, scores, structures.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/games/defense/publisher.hpp"
#include "server/games/defense/rules.hpp"
#include "server/stream/scene.hpp"

namespace redoubt::defense {

class StatusFeed {
 public:
  explicit StatusFeed(Rules rules);

  // Copies the status, and notes which structures differ from the last copy's.
  void capture(const Scene& scene);
  // A viewer that missed the Snapshot before needs all structures.
  [[nodiscard]] flatbuffers::Offset<wire::Snapshot> write_snapshot(
      flatbuffers::FlatBufferBuilder& builder, stream::ByteList regions, bool all_structures) const;

 private:
  // Three columns, by id.
  struct StructureList {
    std::vector<wire::Structure> rows;
    std::vector<std::int32_t> refunds;
    std::vector<wire::Boost> boosts;
    bool has_boost = false;

    void add(const wire::Structure& row, std::int32_t refund, Boost boost);
    void clear();
  };

  void capture_next_wave(const Modifiers& modifiers);
  void capture_display(const Display& display);
  void capture_overdue(const Scene& scene);
  void capture_structures(std::span<const Structure> structures, const Boosts& boosts);

  Rules rules_;
  bool has_boss_on_foot_;
  Progress progress_;
  std::uint32_t enemies_alive_ = 0;
  float boss_health_ = 0;
  std::vector<wire::WaveGroup> next_wave_;
  Tick next_wave_tick_ = 0;
  std::int32_t call_bonus_ = -1;
  std::vector<wire::Score> scores_;
  std::vector<std::int32_t> giftable_;
  EntityId last_overdue_ = kNoEntity;
  bool wave_overdue_ = false;
  std::vector<wire::Figures> figures_;
  StructureList structures_;
  StructureList previous_;
  StructureList changed_;
  std::vector<EntityId> removed_;
  Display display_;
  bool display_has_changed_ = false;
};

}  // namespace redoubt::defense
