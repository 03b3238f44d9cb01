// A game's state at the end of a tick, as the broadcaster reads it.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "protocol/messages_generated.h"
#include "shared/replication/region_encoder.hpp"

namespace redoubt::stream {

using ByteList = flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>>;

// Writes a Snapshot round one viewer's region streams. It is called after the scene has gone, from
// several threads at once. With `restart`, the viewer has had no earlier Snapshot to build on.
using SnapshotWriter = std::function<flatbuffers::Offset<wire::Snapshot>(
    flatbuffers::FlatBufferBuilder& builder, ByteList regions, bool restart)>;

// For a game whose status is its own bytes, sent whole in `Snapshot.data`.
[[nodiscard]] SnapshotWriter snapshot_with(Tick tick, Tick elapsed, wire::Phase phase,
                                           std::vector<std::uint8_t> data);

class Scene {
 public:
  virtual ~Scene() = default;

  [[nodiscard]] virtual Tick tick() const = 0;
  // Copies what every viewer is sent. The last writer is not used after the next call.
  [[nodiscard]] virtual SnapshotWriter capture_status() const = 0;

  // What these list is sent only to viewers who look at it, within their budgets.
  virtual void list_bodies(std::vector<replication::Body>& /*bodies*/) const {}
  virtual void list_events(std::vector<replication::Event>& /*events*/) const {}
  // Called from several threads at once.
  [[nodiscard]] virtual replication::Soldiers soldiers_in(PartitionId /*region*/) const {
    return {};
  }
};

}  // namespace redoubt::stream
