#include "server/games/defense/wire/status_feed.hpp"

#include <algorithm>
#include <utility>

#include "server/games/defense/sales.hpp"
#include "server/games/defense/wave_schedule.hpp"
#include "server/games/defense/wire/messages.hpp"
#include "server/games/defense/wire/to_wire.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::defense {
namespace {

bool same(const wire::Structure& a, const wire::Structure& b) {
  return a.y() == b.y() && a.cell_x() == b.cell_x() && a.cell_z() == b.cell_z() &&
         a.kind() == b.kind() && a.owner() == b.owner() && a.health() == b.health() &&
         a.priority() == b.priority();
}

bool same(const wire::Boost& a, Boost b) { return Boost{a.damage(), a.range(), a.rate()} == b; }

// The health fraction of the boss with the most health left.
float boss_health(const Scene& scene, const Rules& rules, bool search_horde) {
  float most = 0;
  float share = 0;
  const auto consider = [&](KindId kind, float health, float max_health) {
    if (kind >= rules.enemies.size() || !rules.enemies[kind].boss || health <= most) return;
    most = health;
    share = health / max_health;
  };
  for (const Actor& actor : scene.bodies.actors) {
    if (actor.is_living_enemy()) consider(actor.kind, actor.health, actor.max_health);
  }
  if (!search_horde) return share;
  for (const PartitionSoldiers& soldiers : scene.horde.partitions) {
    for (std::size_t i = 0; i < soldiers.size(); ++i) {
      consider(soldiers.kind[i], soldiers.health[i], soldiers.max_health[i]);
    }
  }
  return share;
}

}  // namespace

void StatusFeed::StructureList::add(const wire::Structure& row, std::int32_t refund, Boost boost) {
  rows.push_back(row);
  refunds.push_back(refund);
  boosts.push_back(to_wire(boost));
  has_boost = has_boost || boost != Boost{};
}

void StatusFeed::StructureList::clear() {
  rows.clear();
  refunds.clear();
  boosts.clear();
  has_boost = false;
}

StatusFeed::StatusFeed(Rules rules)
    : rules_(std::move(rules)),
      has_boss_on_foot_(std::ranges::any_of(rules_.enemies, [](const EnemyKind& kind) {
        return kind.boss && kind.gait == Gait::foot;
      })) {
  next_wave_.reserve(kMaxKinds);
  figures_.reserve(kMaxPlayers);
}

void StatusFeed::capture(const Scene& scene) {
  progress_ = scene.progress;
  enemies_alive_ = static_cast<std::uint32_t>(
      scene.horde.size() + std::ranges::count_if(scene.bodies.actors, &Actor::is_living_enemy));
  boss_health_ = boss_health(scene, rules_, has_boss_on_foot_);
  scores_.clear();
  giftable_.clear();
  figures_.clear();
  for (const Player& seat : scene.players.seats) {
    scores_.emplace_back(seat.credits, seat.kills);
    giftable_.push_back(seat.giftable());
    if (progress_.over()) figures_.emplace_back(seat.earned, seat.spent, seat.given, seat.built);
  }
  capture_next_wave(scene.mode.modifiers);
  if (rules_.script) capture_display(scene.mode.display);
  capture_overdue(scene);
  capture_structures(scene.structures.list, scene.boosts);
}

void StatusFeed::capture_next_wave(const Modifiers& modifiers) {
  const std::optional<DueWave> next = wave_number(rules_, progress_.wave);
  call_bonus_ = call_bonus(rules_, progress_).value_or(-1);
  next_wave_tick_ = next ? next->start : 0;
  next_wave_.clear();
  if (!next) return;
  const auto position = static_cast<std::uint32_t>(next->wave - rules_.waves.data());
  const auto change = std::ranges::find(modifiers.waves, position, &WaveChange::wave);
  for (const auto& [kind, count] :
       change != modifiers.waves.end() ? change->groups : next->wave->groups)
    next_wave_.emplace_back(count, kind);
}

void StatusFeed::capture_display(const Display& display) {
  display_has_changed_ = display != display_;
  if (display_has_changed_) display_ = display;
}

void StatusFeed::capture_overdue(const Scene& scene) {
  const bool limit_has_moved =
      std::exchange(last_overdue_, progress_.last_overdue) != progress_.last_overdue;
  if (limit_has_moved || wave_overdue_) {
    wave_overdue_ = any_enemy_is_overdue(progress_, scene.horde, scene.bodies);
  }
}

void StatusFeed::capture_structures(std::span<const Structure> structures, const Boosts& boosts) {
  std::swap(structures_, previous_);
  structures_.clear();
  changed_.clear();
  removed_.clear();
  const std::vector<wire::Structure>& before = previous_.rows;
  std::size_t old = 0;
  for (const Structure& structure : structures) {
    const wire::Structure now(
        structure.id, structure.y, static_cast<std::uint16_t>(structure.cell.x),
        static_cast<std::uint16_t>(structure.cell.z), structure.kind,
        structure.is_abandoned() ? kNoPlayer : structure.owner,
        replication::health_byte(structure.health / rules_.structures[structure.kind].health),
        to_wire(structure.priority));
    const std::int32_t refund = refund_for(structure, rules_, progress_.phase);
    const Boost boost = boosts.of(structure.id);
    structures_.add(now, refund, boost);
    for (; old < before.size() && before[old].id() < now.id(); ++old) {
      removed_.push_back(before[old].id());
    }
    const bool known = old < before.size() && before[old].id() == now.id();
    if (!known || !same(before[old], now) || previous_.refunds[old] != refund ||
        !same(previous_.boosts[old], boost)) {
      changed_.add(now, refund, boost);
    }
    if (known) ++old;
  }
  for (; old < before.size(); ++old) removed_.push_back(before[old].id());
}

flatbuffers::Offset<wire::Snapshot> StatusFeed::write_snapshot(
    flatbuffers::FlatBufferBuilder& builder, stream::ByteList regions, bool all_structures) const {
  // Empty lists are left out.
  const auto& [structures, refunds, boosts, has_boost] = all_structures ? structures_ : changed_;
  const auto score_list = scores_.empty() ? 0 : builder.CreateVectorOfStructs(scores_);
  const auto structure_list = structures.empty() ? 0 : builder.CreateVectorOfStructs(structures);
  const auto removed_list = all_structures || removed_.empty() ? 0 : builder.CreateVector(removed_);
  const auto figure_list = figures_.empty() ? 0 : builder.CreateVectorOfStructs(figures_);
  const auto wave_list = next_wave_.empty() ? 0 : builder.CreateVectorOfStructs(next_wave_);
  const auto refund_list = refunds.empty() ? 0 : builder.CreateVector(refunds);
  const auto giftable_list = giftable_.empty() ? 0 : builder.CreateVector(giftable_);
  const auto boost_list = has_boost ? builder.CreateVectorOfStructs(boosts) : 0;
  const bool sends_mode = rules_.script && (all_structures || display_has_changed_);
  const auto mode = sends_mode ? write_mode(builder, display_) : 0;
  return wire::CreateSnapshot(
      builder, progress_.tick, to_wire(progress_.phase), progress_.elapsed,
      static_cast<std::uint16_t>(std::min<std::uint32_t>(progress_.wave, UINT16_MAX)),
      progress_.base_health, enemies_alive_, score_list, all_structures, structure_list,
      removed_list, regions, figure_list, wave_list, next_wave_tick_, call_bonus_, boss_health_,
      refund_list, wave_overdue_, giftable_list, /*data=*/0, boost_list, mode);
}

}  // namespace redoubt::defense
