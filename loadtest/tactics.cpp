#include "loadtest/tactics.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::loadtest {
namespace {

constexpr int kMaxTowers = 8;
constexpr std::size_t kMaxForSale = 2;
constexpr std::int64_t kCheapBuildsInReserve = 30;
constexpr float kPanMPerSecond = 16;

}  // namespace

Builder::Builder(const wire::Welcome& welcome, std::uint64_t seed)
    : random_(seed), sites_(survey(*welcome.map(), random_)) {
  const auto& kinds = *welcome.rules()->structures();
  for (std::uint32_t kind = 0; kind < kinds.size(); ++kind) {
    if (kinds[kind]->level() > 0) continue;
    if (kinds[kind]->cost() < kinds[cheapest_]->cost()) cheapest_ = static_cast<KindId>(kind);
    buildable_.push_back(static_cast<KindId>(kind));
  }
}

client::Bytes Builder::next_command(const client::World& world, std::uint32_t sequence) {
  // After a refusal comes a move that is sure to be accepted, if there is one.
  if (for_sale_.size() >= (refused_ ? 1 : kMaxForSale)) {
    const EntityId structure = for_sale_.front();
    for_sale_.pop_front();
    return client::sell_message(sequence, structure);
  }
  const std::optional<KindId> tower = refused_ ? std::nullopt : affordable_tower(world);
  const Site site = next_site(world, tower.has_value());
  projects_[sequence] = {site, tower.has_value()};
  return client::build_message(sequence, tower.value_or(cheapest_), site.cell, site.y);
}

void Builder::learn(const wire::Answer& answer) {
  refused_ = answer.refusal() != wire::Refusal::Accepted;
  const auto project = projects_.extract(answer.sequence());
  if (!project || refused_) return;
  if (project.mapped().is_tower) {
    ++towers_;
  } else {
    for_sale_.push_back(answer.structure());
    proven_ = project.mapped().site;
  }
}

std::optional<KindId> Builder::affordable_tower(const client::World& world) {
  const auto& kinds = *world.welcome()->rules()->structures();
  const std::vector<wire::Score>& scores = world.status().scores;
  const PlayerId seat = world.welcome()->player();
  if (towers_ >= kMaxTowers || seat >= scores.size() || buildable_.empty()) return std::nullopt;
  const KindId kind = buildable_[random_.below(static_cast<std::uint32_t>(buildable_.size()))];
  const std::int64_t spare =
      scores[seat].credits() - (kCheapBuildsInReserve * kinds[cheapest_]->cost());
  if (kinds[kind]->weapon() == wire::Weapon::Unarmed || kinds[kind]->cost() > spare)
    return std::nullopt;
  return kind;
}

Site Builder::next_site(const client::World& world, bool for_tower) {
  const auto is_free = [&](const Site& site) {
    return std::ranges::none_of(world.structures(), [&](const auto& entry) {
      return Cell{entry.second.cell_x(), entry.second.cell_z()} == site.cell;
    });
  };
  if (!for_tower && proven_ && is_free(*proven_)) return *std::exchange(proven_, std::nullopt);
  for (std::size_t tried = 0; tried < sites_.size(); ++tried) {
    const Site& site = sites_[next_site_++ % sites_.size()];
    if (is_free(site)) return site;
  }
  // The survey found nothing free, so any cell is as good a guess as another.
  const wire::MapInfo& map = *world.welcome()->map();
  return {cell_at({random_.between(0, map.size_x_m()), random_.between(0, map.size_z_m())})};
}

Camera::Camera(const wire::MapInfo& map, float side_m, std::uint32_t spawn)
    : half_{side_m / 2, side_m / 2}, map_size_m_{map.size_x_m(), map.size_z_m()} {
  if (flatbuffers::VectorLength(map.spawns()) > 0) {
    const wire::Vec3& at = *map.spawns()->Get(spawn % map.spawns()->size());
    lookout_ = {at.x(), at.z()};
  }
  centre_ = on_the_map(lookout_);
}

bool Camera::follow(const client::World& world) {
  const std::vector<replication::Enemy> enemies = world.enemies();
  Vec2 target = enemies.empty() ? lookout_ : Vec2{};
  for (const replication::Enemy& enemy : enemies) {
    target += flat(enemy.position) * (1 / static_cast<float>(enemies.size()));
  }
  const Vec2 way = on_the_map(target) - centre_;
  if (length(way) < 1) return false;
  centre_ += enemies.empty() ? way : direction(way) * std::min(length(way), kPanMPerSecond);
  return true;
}

// A view wider than the map is centred on it.
Vec2 Camera::on_the_map(Vec2 centre) const {
  const auto along = [](float at, float half, float size) {
    const float margin = std::min(half, size / 2);
    return std::max(margin, std::min(at, size - margin));
  };
  return {along(centre.x, half_.x, map_size_m_.x), along(centre.z, half_.z, map_size_m_.z)};
}

}  // namespace redoubt::loadtest
