#include "loadtest/bots/rally/game.hpp"

#include <array>

#include "loadtest/bots/rally/driver.hpp"

namespace redoubt::loadtest::rally {
namespace {

constexpr std::array kCounters{kInputsSent, kMetresDriven};

class RallyGame final : public Game {
 public:
  [[nodiscard]] GameSchema schema() const override {
    return {.counters = kCounters, .seats = 16, .camera_follows_player = true};
  }

  Result<std::unique_ptr<Bot>> make_bot(const BotSetup& setup) override {
    const auto* rules = read_table<wire::rally::Setup>(setup.world.welcome_data());
    if (rules == nullptr) return fail("server", "sent a rally's Welcome with no setup");
    return std::make_unique<Driver>(setup.world, *rules);
  }

  // The client's own car, or else the leader's.
  [[nodiscard]] std::optional<ViewTarget> view_target(const client::World& world) const override {
    const wire::rally::Standing* standing = own_standing(world);
    if (standing == nullptr) return std::nullopt;
    return ViewTarget{{standing->x(), standing->z()}};
  }
};

}  // namespace

std::unique_ptr<Game> make_game() { return std::make_unique<RallyGame>(); }

}  // namespace redoubt::loadtest::rally
