// How a bot plays one match: what it builds and sells, and where it looks. It does no I/O.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "client/cpp/messages.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/survey.hpp"

namespace redoubt::loadtest {

// Puts up towers while it has credits to spare. Its other moves build and sell the cheapest
// structure in turn, which costs little and has the server carve its navmesh every time.
class Builder {
 public:
  Builder(const wire::Welcome& welcome, std::uint64_t seed);

  [[nodiscard]] client::Bytes next_command(const client::World& world, std::uint32_t sequence);
  void learn(const wire::Answer& answer);

 private:
  struct Project {
    Site site;
    bool is_tower = false;
  };

  [[nodiscard]] std::optional<KindId> affordable_tower(const client::World& world);
  [[nodiscard]] Site next_site(const client::World& world, bool for_tower);

  Random random_;
  std::vector<Site> sites_;
  std::size_t next_site_ = 0;
  std::vector<KindId> buildable_;  // the kinds that are not upgrades
  KindId cheapest_ = 0;
  std::map<std::uint32_t, Project> projects_;  // unanswered builds, by sequence
  std::deque<EntityId> for_sale_;
  std::optional<Site> proven_;  // where a cheap build was last accepted
  int towers_ = 0;
  bool refused_ = false;  // the last answer was a refusal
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
  Vec2 lookout_;
  Vec2 centre_;
};

}  // namespace redoubt::loadtest
