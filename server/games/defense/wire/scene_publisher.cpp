#include "server/games/defense/wire/scene_publisher.hpp"

#include "shared/core/check.hpp"

namespace redoubt::defense {
namespace {

// The wire's numbers are fixed and the game's are not, so they are mapped by name.
replication::Role to_stream(Role role) {
  using enum replication::Role;
  switch (role) {
    case Role::vehicle:
      return vehicle;
    case Role::wreck:
      return wreck;
    case Role::crate:
      return crate;
    case Role::ball:
      return ball;
    case Role::shell:
      return shell;
    case Role::thrown_soldier:
      return thrown_soldier;
  }
  fail_check("the role has a number on the wire", __FILE__, __LINE__);
}

replication::EventKind to_stream(EventKind kind) {
  using enum replication::EventKind;
  switch (kind) {
    case EventKind::shot:
      return shot;
    case EventKind::launch:
      return launch;
    case EventKind::blast:
      return blast;
    case EventKind::death:
      return death;
    case EventKind::arrival:
      return arrival;
    case EventKind::demolition:
      return demolition;
  }
  fail_check("the event has a number on the wire", __FILE__, __LINE__);
}

class StreamScene final : public stream::Scene {
 public:
  StreamScene(const defense::Scene& scene, StatusFeed& status) : scene_(scene), status_(status) {}

  [[nodiscard]] Tick tick() const override { return scene_.progress.tick; }

  [[nodiscard]] stream::SnapshotWriter capture_status() const override {
    status_.capture(scene_);
    return [&status = status_](auto& builder, stream::ByteList regions, bool restart) {
      return status.write_snapshot(builder, regions, restart);
    };
  }

  void list_bodies(std::vector<replication::Body>& bodies) const override {
    for (std::size_t i = 0; i < scene_.bodies.size(); ++i) {
      const physics::Body& body = scene_.bodies.rigid[i];
      const Actor& actor = scene_.bodies.actors[i];
      const float health = actor.max_health > 0 ? actor.health / actor.max_health : 0;
      bodies.push_back(
          {body.id, to_stream(actor.role), actor.kind, health, body.position, body.rotation});
    }
  }

  void list_events(std::vector<replication::Event>& events) const override {
    for (const Event& event : scene_.events.list) {
      const bool travels = event.kind == EventKind::shot || event.kind == EventKind::launch;
      events.push_back({tick(), to_stream(event.kind), event.source,
                        travels ? event.from : event.to, event.to, event.radius_m});
    }
  }

  [[nodiscard]] replication::Soldiers soldiers_in(PartitionId region) const override {
    const PartitionSoldiers& rows = scene_.horde.partitions.at(region);
    return {rows.id,     rows.kind,       rows.x,  rows.z, rows.y,
            rows.health, rows.max_health, rows.vx, rows.vz};
  }

 private:
  const defense::Scene& scene_;
  StatusFeed& status_;
};

}  // namespace

void ScenePublisher::capture(const Scene& scene, Fork& fork) {
  broadcaster_.capture(StreamScene(scene, status_), fork);
}

void ScenePublisher::hold(const Scene& scene) { broadcaster_.hold(StreamScene(scene, status_)); }

}  // namespace redoubt::defense
