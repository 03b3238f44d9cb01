// A match as every viewer is sent it.
#pragma once

#include "server/games/rally/world.hpp"

namespace redoubt::rally {

class Scene final : public stream::Scene {
 public:
  Scene(const Progress& progress, const Vehicles& vehicles, const Drivers& drivers,
        const Cars& cars, const Crates& crates, const Flags& flags, std::span<const Event> events)
      : progress_(progress),
        vehicles_(vehicles),
        drivers_(drivers),
        cars_(cars),
        crates_(crates),
        flags_(flags),
        events_(events) {}

  [[nodiscard]] Tick tick() const override { return progress_.tick; }
  [[nodiscard]] stream::SnapshotWriter capture_status() const override;
  void list_bodies(std::vector<replication::Body>& bodies) const override;
  void list_events(std::vector<replication::Event>& events) const override;

 private:
  const Progress& progress_;
  const Vehicles& vehicles_;
  const Drivers& drivers_;
  const Cars& cars_;
  const Crates& crates_;
  const Flags& flags_;
  std::span<const Event> events_;
};

}  // namespace redoubt::rally
