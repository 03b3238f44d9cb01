#include "loadtest/bots/watch_only.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace redoubt::loadtest {
namespace {

class ReadyBot final : public Bot {
 public:
  client::Bytes next_command(const client::World& /*world*/, std::uint32_t sequence) override {
    return client::ready_message(sequence);
  }

  void on_answer(const wire::Answer& /*answer*/, GameCounts& /*counts*/) override {}
};

class WatchOnlyGame final : public Game {
 public:
  [[nodiscard]] GameSchema schema() const override { return {}; }

  Result<std::unique_ptr<Bot>> make_bot(const BotSetup& /*setup*/) override {
    return std::make_unique<ReadyBot>();
  }

  [[nodiscard]] std::optional<ViewTarget> view_target(const client::World& world) const override {
    const replication::Entities entities = world.entities();
    const std::size_t count = entities.enemies.size() + entities.bodies.size();
    if (count == 0) return std::nullopt;
    Vec2 sum{};
    for (const replication::Enemy& enemy : entities.enemies) sum += flat(enemy.position);
    for (const replication::Body& body : entities.bodies) sum += flat(body.position);
    return ViewTarget{sum * (1 / static_cast<float>(count))};
  }
};

}  // namespace

std::unique_ptr<Game> make_watch_only_game() { return std::make_unique<WatchOnlyGame>(); }

}  // namespace redoubt::loadtest
