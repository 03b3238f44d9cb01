// Turns one match's ticks into Snapshot messages, and sends each viewer what is in its view.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "server/stream/message_sink.hpp"
#include "server/stream/scene.hpp"
#include "server/terrain/terrain.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::stream {

// The part of the map that a viewer shows, in metres. One that is inverted, holds a NaN or misses
// the map shows nothing.
struct View {
  Vec2 min;
  Vec2 max;
  bool overview = false;  // enemies outside the rectangle are sent too, as density
};

using ViewerId = std::uint32_t;

// 1.8 Mbit/s, which leaves room for the transport's own headers within 2.
inline constexpr std::size_t kDefaultBytesPerSecond = 225'000;

// Call its methods between ticks, from one thread at a time.
class Broadcaster {
 public:
  explicit Broadcaster(const terrain::Terrain& terrain);
  ~Broadcaster();

  // The sink must last until the viewer is removed. Until it is given a view, a viewer sees the
  // middle of the map best, and as much of the rest as its budget allows.
  ViewerId add_viewer(MessageSink& sink, std::size_t bytes_per_second = kDefaultBytesPerSecond);
  void remove_viewer(ViewerId viewer);
  void set_view(ViewerId viewer, View view);
  // At the next beat the viewer restarts from whole frames of just the streams that it would have
  // followed anyway, so the picture does not change. Its budget is not charged for them.
  void renew(ViewerId viewer);

  // Call instead of each tick during a pause. Only viewers that are new or have moved their view
  // are sent the scene.
  void hold(const Scene& scene);

  // The size of all messages sent so far, counted once for each viewer that got them.
  [[nodiscard]] std::uint64_t bytes_published() const;

  // Call both for every tick. An even tick yields a snapshot, unless the last is still unpublished.
  // Any thread may publish at any time.
  void capture(const Scene& scene, Fork& fork);
  void publish(Fork& fork);

 private:
  struct Parts;

  // Returns once no capture awaits publishing.
  void flush();

  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::stream
