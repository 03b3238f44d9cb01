#include "client/cpp/world.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/limits.hpp"

namespace redoubt::client {
namespace {

constexpr std::size_t kMaxStructures = 1'048'576;

tl::unexpected<Error> bad_message(std::string cause) { return fail("server", std::move(cause)); }

bool is_usable(const wire::HeightGrid& ground) {
  const std::uint64_t corners = std::uint64_t{ground.columns()} * ground.rows();
  if (ground.heights_m() == nullptr || ground.heights_m()->size() != corners) return false;
  return corners == 0 || (ground.columns() >= 2 && ground.rows() >= 2 && ground.spacing_m() > 0);
}

bool is_usable(const wire::MapInfo& map) {
  const auto fits = [](float side_m) { return side_m > 0 && side_m <= wire::kMaxMapSideM; };
  return fits(map.size_x_m()) && fits(map.size_z_m()) && map.region_m() == kPartitionM &&
         map.cell_m() > 0 && map.name() != nullptr && map.ground() != nullptr &&
         is_usable(*map.ground()) && map.mesh_vertices() != nullptr &&
         map.mesh_indices() != nullptr && map.blocks() != nullptr && map.base() != nullptr &&
         map.spawns() != nullptr;
}

bool is_usable(const wire::RulesInfo& rules) {
  return rules.name() != nullptr && rules.wave_starts_s() != nullptr &&
         rules.enemies() != nullptr && rules.structures() != nullptr;
}

// Each cell is two triangles, which share the diagonal from its lowest x and z to its highest.
float height_at(const wire::HeightGrid& ground, Vec2 point) {
  if (ground.heights_m()->size() == 0) return 0;
  const auto locate = [&](float metres, std::uint32_t corners) {
    const float cells = std::max(0.0F, metres / ground.spacing_m());
    const auto cell = std::min(corners - 2, static_cast<std::uint32_t>(std::min(cells, 1e9F)));
    return std::pair(cell, std::min(1.0F, cells - static_cast<float>(cell)));
  };
  const auto corner = [&](std::uint32_t column, std::uint32_t row) {
    return ground.heights_m()->Get((row * ground.columns()) + column);
  };
  const auto [column, u] = locate(point.x, ground.columns());
  const auto [row, v] = locate(point.z, ground.rows());
  const float first = corner(column, row);
  const float middle = u > v ? corner(column + 1, row) : corner(column, row + 1);
  const float last = corner(column + 1, row + 1);
  return first + ((middle - first) * std::max(u, v)) + ((last - middle) * std::min(u, v));
}

template <class Item>
void copy_list(const flatbuffers::Vector<const Item*>* sent, std::vector<Item>& kept) {
  kept.clear();
  if (sent == nullptr) return;
  for (const Item* item : *sent) kept.push_back(*item);
}

void copy_bytes(const flatbuffers::Vector<std::uint8_t>* sent, std::vector<std::uint8_t>& kept) {
  kept.clear();
  if (sent != nullptr) kept.assign(sent->data(), sent->data() + sent->size());
}

}  // namespace

Result<const wire::ServerMessage*> World::apply(std::span<const std::uint8_t> bytes) {
  if (bytes.size() > wire::kMaxServerMessageBytes) {
    return bad_message(fmt::format("sent a message of {} bytes, and the limit is {}", bytes.size(),
                                   wire::kMaxServerMessageBytes));
  }
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (bytes.empty() || !verifier.VerifyBuffer<wire::ServerMessage>(nullptr)) {
    return bad_message("sent bytes that are not a ServerMessage");
  }
  const auto* message = flatbuffers::GetRoot<wire::ServerMessage>(bytes.data());
  if (message->body() == nullptr) return bad_message("sent a message with no body");

  Result<> applied;
  if (const auto* welcome = message->body_as_Welcome()) applied = apply_welcome(*welcome, bytes);
  if (const auto* snapshot = message->body_as_Snapshot()) applied = apply_snapshot(*snapshot);
  if (!applied) return fail(applied.error());
  return message;
}

Result<> World::apply_welcome(const wire::Welcome& welcome, std::span<const std::uint8_t> bytes) {
  if (welcome.version() != wire::kProtocolVersion) {
    return bad_message(fmt::format("chose protocol version {}, and this client speaks {}",
                                   welcome.version(), wire::kProtocolVersion));
  }
  if (welcome.map() == nullptr || !is_usable(*welcome.map())) {
    return bad_message("sent a Welcome whose map is incomplete or out of range");
  }
  if (welcome.rules() != nullptr && !is_usable(*welcome.rules())) {
    return bad_message("sent a Welcome whose rules are incomplete");
  }
  decoder_.emplace(PartitionGrid::covering({welcome.map()->size_x_m(), welcome.map()->size_z_m()}),
                   cache_);
  welcome_.assign(bytes.begin(), bytes.end());
  copy_bytes(welcome.data(), welcome_data_);
  snapshot_data_.clear();
  status_ = {};
  mode_ = {};
  forget_structures();
  return {};
}

Result<> World::apply_snapshot(const wire::Snapshot& snapshot) {
  if (!decoder_) return bad_message("sent a Snapshot before its Welcome");
  status_.tick = snapshot.tick();
  status_.phase = snapshot.phase();
  status_.elapsed_ticks = snapshot.elapsed_ticks();
  status_.wave = snapshot.wave();
  status_.base_health = snapshot.base_health();
  status_.enemies_alive = snapshot.enemies_alive();
  status_.next_wave_tick = snapshot.next_wave_tick();
  status_.call_bonus = snapshot.call_bonus();
  status_.boss_health = snapshot.boss_health();
  copy_list(snapshot.scores(), status_.scores);
  copy_list(snapshot.figures(), status_.figures);
  copy_list(snapshot.next_wave(), status_.next_wave);
  copy_bytes(snapshot.data(), snapshot_data_);

  if (const auto* mode = snapshot.mode()) mode_ = read_mode(*mode);
  if (Result<> applied = apply_structures(snapshot); !applied) return applied;

  std::span<const std::uint8_t> regions;
  if (const auto* sent = snapshot.regions()) regions = {sent->data(), sent->size()};
  const replication::Decoded decoded = decoder_->apply(snapshot.tick(), regions);
  ++counts_.snapshots;
  counts_.enemy_updates += decoded.enemy_updates;
  counts_.desyncs += decoded.desyncs;
  return {};
}

Result<> World::apply_structures(const wire::Snapshot& snapshot) {
  if (snapshot.all_structures()) forget_structures();
  if (const auto* removed = snapshot.structures_removed()) {
    for (const EntityId id : *removed) {
      structures_.erase(id);
      boosts_.erase(id);
    }
  }
  const auto* changed = snapshot.structures();
  const auto* boosts = snapshot.boosts();
  for (flatbuffers::uoffset_t i = 0; i < flatbuffers::VectorLength(changed); ++i) {
    const wire::Structure& structure = *changed->Get(i);
    structures_[structure.id()] = structure;
    if (i < flatbuffers::VectorLength(boosts)) {
      boosts_[structure.id()] = *boosts->Get(i);
    } else {
      boosts_.erase(structure.id());
    }
  }
  if (structures_.size() > kMaxStructures) {
    forget_structures();
    return bad_message(fmt::format("sent more than {} structures", kMaxStructures));
  }
  return {};
}

void World::forget_structures() {
  structures_.clear();
  boosts_.clear();
}

wire::Boost World::boost_of(EntityId structure) const {
  const auto found = boosts_.find(structure);
  return found == boosts_.end() ? wire::Boost(1, 1, 1) : found->second;
}

const wire::Welcome* World::welcome() const {
  if (welcome_.empty()) return nullptr;
  return flatbuffers::GetRoot<wire::ServerMessage>(welcome_.data())->body_as_Welcome();
}

std::string_view World::game() const {
  if (welcome_.empty()) return {};
  const std::string_view name = flatbuffers::GetStringView(welcome()->game());
  return name.empty() ? "defense" : name;
}

replication::Entities World::entities() const {
  if (!decoder_) return {};
  const wire::HeightGrid& ground = *welcome()->map()->ground();
  return decoder_->entities([&](Vec2 point) { return height_at(ground, point); });
}

std::vector<Vec2> World::enemy_places() const {
  if (!decoder_) return {};
  const replication::Entities seen = decoder_->entities([](Vec2) { return 0.0F; });
  std::vector<Vec2> places(seen.enemies.size());
  std::ranges::transform(seen.enemies, places.begin(),
                         [](const replication::Enemy& enemy) { return flat(enemy.position); });
  return places;
}

std::vector<replication::DensityCell> World::density() const {
  return decoder_ ? decoder_->density() : std::vector<replication::DensityCell>();
}

std::span<const replication::Event> World::events() const {
  return decoder_ ? decoder_->events() : std::span<const replication::Event>();
}

replication::Rate World::rate_of(PartitionId region) const {
  return decoder_ ? decoder_->rate_of(region) : replication::Rate::none;
}

}  // namespace redoubt::client
