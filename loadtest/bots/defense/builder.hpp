// How a bot plays one match: what it builds, upgrades, sells and says, and where it looks. It does
// no I/O.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "client/cpp/messages.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/bots/defense/build_sites.hpp"

namespace redoubt::loadtest {

struct Move {
  enum class Kind : std::uint8_t { start, tower, cheap_build, sale, upgrade, set_priority, chat };

  Kind kind = Kind::start;
  client::Bytes message;
  BuildSite site;  // of a build
};

// Puts up and upgrades towers while it has credits to spare, and now and then chats. Its other
// moves set_priority a tower, or build and sell the cheapest structure in turn, which costs little
// and has the server carve its navmesh every time.
class Builder {
 public:
  // The sites, from find_build_sites(), must outlive it.
  Builder(const wire::RulesInfo& rules, std::span<const BuildSite> sites, Random random,
          float build_share = 1);

  [[nodiscard]] Move next_move(const client::World& world, std::uint32_t sequence);
  void on_answer(const Move& move, const wire::Answer& answer);

 private:
  [[nodiscard]] bool can_spare(const client::World& world, KindId kind) const;
  [[nodiscard]] std::optional<KindId> affordable_tower(const client::World& world);
  [[nodiscard]] std::optional<EntityId> affordable_upgrade(const client::World& world);
  [[nodiscard]] BuildSite next_site(const client::World& world, bool for_tower);

  Random random_;
  std::span<const BuildSite> sites_;
  float build_share_;
  float builds_due_ = 0;
  std::size_t next_site_;
  std::uint32_t moves_until_chat_;
  std::vector<KindId> buildable_;  // the kinds that are not upgrades
  KindId cheapest_ = 0;
  std::deque<EntityId> for_sale_;
  std::vector<EntityId> towers_;
  std::optional<BuildSite> last_accepted_site_;  // where a cheap build was last accepted
  bool refused_ = false;                         // the last answer was a refusal
};

// The centre of a square view that follows the enemies in it, and looks to a spawn for more.
class Camera {
 public:
  Camera(const wire::MapInfo& map, float side_m, std::uint32_t spawn);

  // Call once a second. False if the view has stayed where it was.
  bool follow(const client::World& world);
  [[nodiscard]] Vec2 min() const { return centre_ - half_; }
  [[nodiscard]] Vec2 max() const { return centre_ + half_; }

 private:
  [[nodiscard]] Vec2 on_the_map(Vec2 centre) const;

  Vec2 half_;
  Vec2 map_size_m_;
  Vec2 home_;
  Vec2 centre_;
};

}  // namespace redoubt::loadtest
