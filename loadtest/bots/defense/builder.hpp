// Tower defense's bot: what one player builds, upgrades, sells and says.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "client/cpp/messages.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/bots/bot.hpp"
#include "loadtest/bots/defense/build_sites.hpp"

namespace redoubt::loadtest::defense {

inline constexpr GameCounter kBuildsAccepted{"builds_accepted",
                                             "Builds and sales that were accepted."};
inline constexpr GameCounter kUpgradesAccepted{"upgrades_accepted"};

// Puts up and upgrades towers while it has credits to spare, and now and then chats. Its other
// moves change a tower's target priority, or build and sell the cheapest structure in turn, which
// costs little and makes the server carve its navmesh every time.
class Builder final : public Bot {
 public:
  // The sites, from find_build_sites(), must outlive it.
  Builder(const wire::RulesInfo& rules, std::span<const BuildSite> sites, Random random,
          float build_share);

  client::Bytes next_command(const client::World& world, std::uint32_t sequence) override;
  void on_answer(const wire::Answer& answer, GameCounts& counts) override;
  // The pointer roams over the good sites, and now and then drags a line of the cheapest structure.
  std::optional<client::Bytes> next_preview(const client::World& world,
                                            std::uint32_t sequence) override;

 private:
  struct Move {
    enum class Kind : std::uint8_t { tower, cheap_build, sale, upgrade, set_priority, chat };

    Kind kind;
    client::Bytes message;
    BuildSite site;  // of a build
  };

  [[nodiscard]] Move next_move(const client::World& world, std::uint32_t sequence);
  [[nodiscard]] bool can_spare(const client::World& world, KindId kind) const;
  [[nodiscard]] std::optional<KindId> affordable_tower(const client::World& world);
  [[nodiscard]] std::optional<EntityId> affordable_upgrade(const client::World& world);
  [[nodiscard]] BuildSite next_site(const client::World& world, bool for_tower);

  Random random_;
  Random pointer_;  // a stream of its own, so that previews change no command
  std::span<const BuildSite> sites_;
  float build_share_;
  float builds_due_ = 0;
  std::size_t next_site_;
  std::uint32_t moves_until_chat_;
  std::vector<KindId> buildable_;  // the kinds that are not upgrades
  KindId cheapest_ = 0;
  std::map<std::uint32_t, Move> unanswered_;  // by sequence
  std::deque<EntityId> for_sale_;
  std::vector<EntityId> towers_;
  std::optional<BuildSite> last_accepted_site_;  // of a cheap build
  bool refused_ = false;                         // the last answer was a refusal
};

}  // namespace redoubt::loadtest::defense
