#include "server/match/broadcast_status.hpp"

#include <algorithm>

#include "shared/replication/format.hpp"

namespace redoubt::match {
namespace {

static_assert(static_cast<int>(game::Phase::lost) == static_cast<int>(wire::Phase::Lost));

bool is_living_enemy(const game::Actor& actor) {
  return (actor.role == game::Role::vehicle || actor.role == game::Role::thrown_soldier) &&
         actor.health > 0;
}

bool same(const wire::Structure& a, const wire::Structure& b) {
  return a.y() == b.y() && a.cell_x() == b.cell_x() && a.cell_z() == b.cell_z() &&
         a.kind() == b.kind() && a.owner() == b.owner() && a.health() == b.health();
}

}  // namespace

StatusFeed::StatusFeed(const game::Rules& rules) {
  for (const game::StructureKind& kind : rules.structures) full_health_.push_back(kind.health);
}

void StatusFeed::capture(const game::Scene& scene) {
  progress_ = scene.progress;
  enemies_alive_ = static_cast<std::uint32_t>(
      scene.horde.size() + std::ranges::count_if(scene.bodies.actors, is_living_enemy));
  scores_.clear();
  for (const game::Player& seat : scene.players.seats)
    scores_.emplace_back(seat.credits, seat.kills);
  capture_structures(scene.structures.list);
}

void StatusFeed::capture_structures(std::span<const game::Structure> structures) {
  std::swap(structures_, previous_);
  structures_.clear();
  changed_.clear();
  removed_.clear();
  auto old = previous_.cbegin();
  for (const game::Structure& structure : structures) {
    const wire::Structure& now = structures_.emplace_back(
        structure.id, structure.y, static_cast<std::uint16_t>(structure.cell.x),
        static_cast<std::uint16_t>(structure.cell.z), structure.kind, structure.owner,
        replication::health_byte(structure.health / full_health_[structure.kind]));
    for (; old != previous_.cend() && old->id() < now.id(); ++old) removed_.push_back(old->id());
    const bool known = old != previous_.cend() && old->id() == now.id();
    if (!known || !same(*old, now)) changed_.push_back(now);
    if (known) ++old;
  }
  for (; old != previous_.cend(); ++old) removed_.push_back(old->id());
}

void StatusFeed::write_snapshot(bool all_structures, std::span<const std::uint8_t> regions,
                                std::vector<std::uint8_t>& message) const {
  thread_local flatbuffers::FlatBufferBuilder builder;
  builder.Clear();
  // Empty lists are left out.
  const auto& structures = all_structures ? structures_ : changed_;
  const auto region_list = builder.CreateVector(regions.data(), regions.size());
  const auto score_list = scores_.empty() ? 0 : builder.CreateVectorOfStructs(scores_);
  const auto structure_list = structures.empty() ? 0 : builder.CreateVectorOfStructs(structures);
  const auto removed_list = all_structures || removed_.empty() ? 0 : builder.CreateVector(removed_);
  const auto snapshot = wire::CreateSnapshot(
      builder, progress_.tick, static_cast<wire::Phase>(progress_.phase), progress_.elapsed,
      static_cast<std::uint16_t>(std::min<std::uint32_t>(progress_.wave, UINT16_MAX)),
      progress_.base_health, enemies_alive_, score_list, all_structures, structure_list,
      removed_list, region_list);
  builder.Finish(wire::CreateServerMessage(builder, wire::ServerBody::Snapshot, snapshot.Union()));
  const auto bytes = builder.GetBufferSpan();
  message.clear();
  if (bytes.size() > message.capacity()) message.reserve(2 * bytes.size());
  message.insert(message.end(), bytes.begin(), bytes.end());
}

}  // namespace redoubt::match
