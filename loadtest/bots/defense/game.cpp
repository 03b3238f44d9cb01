#include "loadtest/bots/defense/game.hpp"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/bots/defense/build_sites.hpp"
#include "loadtest/bots/defense/builder.hpp"

namespace redoubt::loadtest::defense {
namespace {

// The share of a player's commands, chat aside, that build, upgrade or sell.
constexpr GameSetting kBuildShare{"build_share", {0.25, 1}, 0.33F};
constexpr std::array kSettings{kBuildShare};
constexpr std::array kCounters{kBuildsAccepted, kUpgradesAccepted};
constexpr float kPanSpeedMps = 16;

class DefenseGame final : public Game {
 public:
  [[nodiscard]] GameSchema schema() const override {
    return {.settings = kSettings, .counters = kCounters, .has_steady_load = true, .seats = 8};
  }

  Result<std::unique_ptr<Bot>> make_bot(const BotSetup& setup) override {
    const wire::Welcome& welcome = *setup.world.welcome();
    if (welcome.rules() == nullptr)
      return fail("server", "sent a tower-defense Welcome with no rules");
    const auto [sites, is_new] =
        sites_.try_emplace(std::string(setup.server) + "/" + welcome.map()->name()->str());
    if (Random order(setup.seed); is_new) sites->second = find_build_sites(*welcome.map(), order);
    return std::make_unique<Builder>(*welcome.rules(), sites->second, setup.random,
                                     setup.match.value_of(kBuildShare));
  }

  // The centroid of the enemies in view.
  [[nodiscard]] std::optional<ViewTarget> view_target(const client::World& world) const override {
    const std::vector<Vec2> enemies = world.enemy_places();
    if (enemies.empty()) return std::nullopt;
    Vec2 centre{};
    for (const Vec2 place : enemies) centre += place * (1 / static_cast<float>(enemies.size()));
    return ViewTarget{centre, kPanSpeedMps};
  }

 private:
  // By server and map. Finding them takes milliseconds, which is too long to repeat for every bot.
  std::map<std::string, std::vector<BuildSite>> sites_;
};

}  // namespace

std::unique_ptr<Game> make_game() { return std::make_unique<DefenseGame>(); }

}  // namespace redoubt::loadtest::defense
