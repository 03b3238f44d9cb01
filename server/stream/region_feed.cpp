#include "server/stream/region_feed.hpp"

#include <algorithm>

#include "shared/core/check.hpp"

namespace redoubt::stream {
namespace {

// The wire's numbers are fixed and the game's are not, so they are mapped by name.
replication::Role on_the_wire(defense::Role role) {
  using enum replication::Role;
  switch (role) {
    case defense::Role::vehicle:
      return vehicle;
    case defense::Role::wreck:
      return wreck;
    case defense::Role::crate:
      return crate;
    case defense::Role::ball:
      return ball;
    case defense::Role::shell:
      return shell;
    case defense::Role::thrown_soldier:
      return thrown_soldier;
  }
  fail_check("the role has a number on the wire", __FILE__, __LINE__);
}

replication::EventKind on_the_wire(defense::EventKind kind) {
  using enum replication::EventKind;
  switch (kind) {
    case defense::EventKind::shot:
      return shot;
    case defense::EventKind::launch:
      return launch;
    case defense::EventKind::blast:
      return blast;
    case defense::EventKind::death:
      return death;
    case defense::EventKind::arrival:
      return arrival;
    case defense::EventKind::demolition:
      return demolition;
  }
  fail_check("the event has a number on the wire", __FILE__, __LINE__);
}

// Where there is most to see of it.
Vec2 place_of(const replication::Event& event) {
  return flat(event.kind == replication::EventKind::launch ? event.from : event.to);
}

}  // namespace

RegionFeed::RegionFeed(const defense::Level& level)
    : grid_(level.grid),
      sends_heights_(!level.terrain->mesh.empty()),
      counts_(grid_.count()),
      demands_(grid_.count()),
      encoders_(grid_.count()) {}

void RegionFeed::keep_events(const defense::Scene& scene) {
  for (const defense::Event& event : scene.events.list) {
    const bool travels =
        event.kind == defense::EventKind::shot || event.kind == defense::EventKind::launch;
    events_.push_back({scene.progress.tick, on_the_wire(event.kind), event.source,
                       travels ? event.from : event.to, event.to, event.radius_m});
  }
}

std::span<const RegionCount> RegionFeed::count_entities(const defense::Scene& scene) {
  REDOUBT_CHECK(scene.horde.partitions.size() == counts_.size());
  for (std::size_t region = 0; region < counts_.size(); ++region) {
    counts_[region] = {.soldiers = static_cast<std::uint32_t>(scene.horde.partitions[region].size())};
  }
  for (const physics::Body& body : scene.bodies.rigid) {
    ++counts_[grid_.at(flat(body.position))].bodies;
  }
  return counts_;
}

void RegionFeed::demand(std::span<const Subscription> subscriptions) {
  for (const Subscription subscription : subscriptions) demands_[subscription.region].add(subscription.rate, subscription.joins);
}

void RegionFeed::capture(const defense::Scene& scene, bool beat, Fork& fork) {
  followed_.clear();
  for (PartitionId region = 0; region < grid_.count(); ++region) {
    auto& encoder = encoders_[region];
    if (!demands_[region].any()) {
      encoder.reset();
      continue;
    }
    if (!encoder) encoder = std::make_unique<replication::RegionEncoder>(grid_, region);
    followed_.push_back(region);
  }

  fork.each(followed_.size(), [&](std::size_t i) {
    const PartitionId region = followed_[i];
    const defense::PartitionSoldiers& soldiers = scene.horde.partitions[region];
    const auto heights = sends_heights_ ? std::span(soldiers.y) : std::span<const float>();
    encoders_[region]->begin(scene.progress.tick, beat, demands_[region]);
    encoders_[region]->add(replication::Soldiers{soldiers.id, soldiers.kind, soldiers.x, soldiers.z, heights,
                                                 soldiers.health, soldiers.max_health});
  });
  if (!followed_.empty()) capture_bodies(scene.bodies);
  for (const replication::Event& event : events_) {
    if (const auto& encoder = encoders_[grid_.at(place_of(event))]) encoder->add(event);
  }

  events_.clear();
  for (const PartitionId region : followed_) demands_[region] = {};
}

void RegionFeed::capture_bodies(const defense::Bodies& bodies) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const physics::Body& body = bodies.rigid[i];
    const auto& encoder = encoders_[grid_.at(flat(body.position))];
    if (!encoder) continue;
    const defense::Actor& actor = bodies.actors[i];
    const float health = actor.max_health > 0 ? actor.health / actor.max_health : 0;
    encoder->add(replication::Body{body.id, on_the_wire(actor.role), actor.kind, health,
                                   body.position, body.rotation});
  }
}

void RegionFeed::encode(Fork& fork) {
  fork.each(followed_.size(), [&](std::size_t i) { encoders_[followed_[i]]->encode(); });
}

std::size_t RegionFeed::write(std::span<const Subscription> subscriptions, replication::Flags flags,
                              replication::Bytes& out) const {
  replication::RecordWriter records(out, flags);
  std::size_t steady_bytes = 0;
  for (const Subscription subscription : subscriptions) {
    const std::size_t before = out.size();
    if (subscription.rate == replication::Rate::none) {
      records.follow(subscription.region, subscription.rate);
    } else {
      encoders_[subscription.region]->write(records, subscription.rate, subscription.joins);
    }
    if (!subscription.joins) steady_bytes += out.size() - before;
  }
  return steady_bytes;
}

}  // namespace redoubt::stream
