// A client's copy of a match, kept up to date from the server's messages. It does no I/O.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "client/cpp/mode.hpp"
#include "protocol/messages_generated.h"
#include "shared/core/result.hpp"
#include "shared/replication/decoder.hpp"

namespace redoubt::client {

// The match as a whole, from the latest Snapshot. The fields after `elapsed_ticks` are tower
// defense's; other games use World::snapshot_data().
struct Status {
  Tick tick = 0;
  wire::Phase phase = wire::Phase::Preparing;
  Tick elapsed_ticks = 0;
  std::uint16_t wave = 0;
  float base_health = 0;
  std::uint32_t enemies_alive = 0;
  std::vector<wire::Score> scores;     // by seat
  std::vector<wire::Figures> figures;  // by seat, once the match is over
  std::vector<wire::WaveGroup> next_wave;
  Tick next_wave_tick = 0;
  std::int32_t call_bonus = -1;
  float boss_health = 0;
};

struct Counts {
  std::uint64_t snapshots = 0;
  std::uint64_t enemy_updates = 0;  // positions of enemies, on foot or not, that were refreshed
  std::uint64_t desyncs = 0;        // frames that were malformed or failed their checksum
};

class World {
 public:
  World() = default;
  // The worlds of one match may share a cache, if one thread runs them all.
  explicit World(std::shared_ptr<replication::DecodeCache> cache) : cache_(std::move(cache)) {}

  // Verifies one message and applies it. The result points into `bytes`, and is there for the
  // caller to read what the world does not keep: all but a Welcome or a Snapshot. The bytes must
  // be aligned to four. A desync is counted, and is no error.
  Result<const wire::ServerMessage*> apply(std::span<const std::uint8_t> bytes);

  // Null until it has come. Its map() is there, with all its lists. Its rules() is either complete
  // or null, as it is in every game but tower defense.
  [[nodiscard]] const wire::Welcome* welcome() const;
  // Empty until the Welcome has come, and "defense" if that names no game.
  [[nodiscard]] std::string_view game() const;
  // The game's own bytes from the Welcome and from the latest Snapshot, or empty. They are not
  // verified, are aligned for a FlatBuffer, and last until the next apply().
  [[nodiscard]] std::span<const std::uint8_t> welcome_data() const { return welcome_data_; }
  [[nodiscard]] std::span<const std::uint8_t> snapshot_data() const { return snapshot_data_; }
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] const std::map<EntityId, wire::Structure>& structures() const {
    return structures_;
  }
  // What auras and the script do to a structure. All three are 1 if nothing does.
  [[nodiscard]] wire::Boost boost_of(EntityId structure) const;
  // Empty in a match with no script.
  [[nodiscard]] const Mode& mode() const { return mode_; }
  [[nodiscard]] const Counts& counts() const { return counts_; }

  // Those in view, by id, each once, where it was last seen. Each call gathers them afresh.
  [[nodiscard]] replication::Entities entities() const;
  [[nodiscard]] std::vector<replication::Enemy> enemies() const { return entities().enemies; }
  [[nodiscard]] std::vector<replication::Body> bodies() const { return entities().bodies; }
  // Where enemies() are, seen from above. It is cheaper, since it needs no heights.
  [[nodiscard]] std::vector<Vec2> enemy_places() const;
  [[nodiscard]] std::vector<replication::DensityCell> density() const;
  // Those that came with the latest Snapshot.
  [[nodiscard]] std::span<const replication::Event> events() const;
  [[nodiscard]] replication::Rate rate_of(PartitionId region) const;

 private:
  Result<> apply_welcome(const wire::Welcome& welcome, std::span<const std::uint8_t> bytes);
  Result<> apply_snapshot(const wire::Snapshot& snapshot);
  Result<> apply_structures(const wire::Snapshot& snapshot);
  void forget_structures();

  std::shared_ptr<replication::DecodeCache> cache_;
  std::vector<std::uint8_t> welcome_;
  std::vector<std::uint8_t> welcome_data_;
  std::vector<std::uint8_t> snapshot_data_;
  Status status_;
  std::map<EntityId, wire::Structure> structures_;
  std::map<EntityId, wire::Boost> boosts_;
  Mode mode_;
  std::optional<replication::Decoder> decoder_;
  Counts counts_;
};

}  // namespace redoubt::client
