#include "server/stream/region_feed.hpp"

#include <utility>

#include "shared/core/prefetch.hpp"

namespace redoubt::stream {
namespace {

constexpr std::size_t kMaxPrefetched = 64;  // encoders

// The position where most of the event's effect is visible.
Vec2 place_of(const replication::Event& event) {
  return flat(event.kind == replication::EventKind::launch ? event.from : event.to);
}

// Roughly. Sampling the region takes about half as long.
std::size_t encoding_cost_ns(RegionCount count, replication::Demand demand, bool beat) {
  using replication::Rate;
  const bool sends_rows = demand.followed(Rate::fast) || (beat && demand.followed(Rate::slow));
  return 400 + (sends_rows ? std::size_t{20} * count.soldiers : count.soldiers / 2);
}

}  // namespace

RegionFeed::RegionFeed(PartitionGrid grid, bool sends_heights)
    : grid_(grid),
      sends_heights_(sends_heights),
      bodies_by_region_(grid_.count()),
      events_by_region_(grid_.count()),
      counts_(grid_.count()),
      demands_(grid_.count()),
      encoders_(grid_.count()) {}

void RegionFeed::keep_events(const Scene& scene) { scene.list_events(events_); }

void RegionFeed::bin_bodies_and_events(const Scene& scene) {
  bodies_.clear();
  scene.list_bodies(bodies_);
  for (const replication::Body& body : bodies_)
    bodies_by_region_.add(grid_.at(flat(body.position)), &body);
  bodies_by_region_.seal();
  for (const replication::Event& event : events_)
    events_by_region_.add(grid_.at(place_of(event)), &event);
  events_by_region_.seal();
}

std::span<const RegionCount> RegionFeed::count_entities(const Scene& scene) {
  for (PartitionId region = 0; region < grid_.count(); ++region) {
    counts_[region] = {.soldiers = static_cast<std::uint32_t>(scene.soldiers_in(region).id.size()),
                       .bodies = static_cast<std::uint32_t>(bodies_by_region_.in(region).size())};
  }
  return counts_;
}

void RegionFeed::demand(std::span<const Subscription> subscriptions) {
  for (const Subscription subscription : subscriptions)
    demands_[subscription.region].add(subscription.rate, subscription.joins);
}

void RegionFeed::update_encoders(bool beat) {
  followed_.clear();
  costs_ns_.clear();
  for (PartitionId region = 0; region < grid_.count(); ++region) {
    auto& encoder = encoders_[region];
    if (!demands_[region].any()) {
      encoder.reset();
      continue;
    }
    if (!encoder) encoder = std::make_unique<replication::RegionEncoder>(grid_, region);
    if (followed_.size() < kMaxPrefetched) prefetch(encoder.get(), sizeof *encoder);
    followed_.push_back(region);
    costs_ns_.push_back(encoding_cost_ns(counts_[region], demands_[region], beat));
  }
}

void RegionFeed::drop_all() {
  for (const PartitionId region : followed_) encoders_[region].reset();
  followed_.clear();
  events_.clear();
}

void RegionFeed::capture(const Scene& scene, bool beat, Fork& fork) {
  const auto cost_ns = [&](std::size_t i) { return costs_ns_[i] / 2; };
  fork.each(followed_.size(), cost_ns, [&](std::size_t i, Fork& nested) {
    const PartitionId region = followed_[i];
    replication::RegionEncoder& encoder = *encoders_[region];
    replication::Soldiers soldiers = scene.soldiers_in(region);
    if (!sends_heights_) soldiers.y = {};
    encoder.begin(scene.tick(), beat, std::exchange(demands_[region], {}));
    encoder.add(soldiers, nested);
    for (const replication::Body* body : bodies_by_region_.in(region)) encoder.add(*body);
    for (const replication::Event* event : events_by_region_.in(region)) encoder.add(*event);
  });
  events_.clear();
}

void RegionFeed::encode(Fork& fork) {
  fork.each(
      followed_.size(), [&](std::size_t i) { return costs_ns_[i]; },
      [&](std::size_t i, Fork& nested) { encoders_[followed_[i]]->encode(nested); });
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
