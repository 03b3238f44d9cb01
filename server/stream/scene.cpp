#include "server/stream/scene.hpp"

#include <utility>

namespace redoubt::stream {

SnapshotWriter snapshot_with(Tick tick, Tick elapsed, wire::Phase phase,
                             std::vector<std::uint8_t> data) {
  return [=, data = std::move(data)](flatbuffers::FlatBufferBuilder& builder, ByteList regions,
                                     bool /*restart*/) {
    const ByteList bytes = builder.CreateVector(data);
    wire::SnapshotBuilder snapshot(builder);
    snapshot.add_tick(tick);
    snapshot.add_elapsed_ticks(elapsed);
    snapshot.add_regions(regions);
    snapshot.add_data(bytes);
    snapshot.add_phase(phase);
    return snapshot.Finish();
  };
}

}  // namespace redoubt::stream
