// A game's state at the end of a tick, as the broadcaster reads it.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "protocol/messages_generated.h"
#include "shared/replication/region_encoder.hpp"

namespace redoubt::stream {

using ByteList = flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>>;

// Writes a Snapshot around one viewer's region streams. It is called after the scene is destroyed,
// from several threads at once. With `restart`, the viewer has had no earlier Snapshot to build on.
using SnapshotWriter = std::function<flatbuffers::Offset<wire::Snapshot>(
    flatbuffers::FlatBufferBuilder& builder, ByteList regions, bool restart)>;

// For a game whose status is its own bytes, sent whole in `Snapshot.data`.
[[nodiscard]] SnapshotWriter snapshot_with(Tick tick, Tick elapsed, wire::Phase phase,
                                           std::vector<std::uint8_t> data);

class Scene {
 public:
  virtual ~Scene() = default;

  [[nodiscard]] virtual Tick tick() const = 0;
  // Copies the status that every viewer is sent. Each call invalidates the previous writer.
  [[nodiscard]] virtual SnapshotWriter capture_status() const = 0;

  // Bodies and events are sent only to viewers that have them in view, within their budgets.
  virtual void list_bodies(std::vector<replication::Body>& /*bodies*/) const {}
  virtual void list_events(std::vector<replication::Event>& /*events*/) const {}
  // Called from several threads at once.
  [[nodiscard]] virtual replication::Soldiers soldiers_in(PartitionId /*region*/) const {
    return {};
  }
};

}  // namespace redoubt::stream
