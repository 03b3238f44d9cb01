// The scenes of `redoubt bench`: real matches, held at a steady load, with no sockets.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/games/defense/game.hpp"
#include "server/games/defense/wire/scene_publisher.hpp"
#include "server/stream/broadcaster.hpp"
#include "shared/core/random.hpp"

namespace redoubt::bench {

inline constexpr std::array<std::string_view, 5> kSceneNames{"horde", "siege", "assault", "stacks",
                                                             "rally"};

struct SceneOptions {
  std::string name = "siege";
  std::uint32_t enemies = 10'000;
  std::optional<std::uint32_t> bodies;  // both in proportion to the enemies, unless given
  std::optional<std::uint32_t> towers;
  std::optional<float> per_m2;  // of a horde or siege, whose field is sized to suit
  std::uint32_t cars = 4000;    // in a rally
  std::uint64_t seed = 1;
  std::string map;                       // empty for the scene's own field
  std::string rules;                     // whose kinds and script an assault takes on, if any
  std::optional<std::uint32_t> viewers;  // unless given, one in a siege and none elsewhere
  std::optional<float> view_m;  // the side of their view; unless given, enough for 10,000 enemies
  stream::MessageSink* first_viewer =
      nullptr;  // gets that viewer's messages, and outlives the scene
};

struct NullSink final : stream::MessageSink {
  void send(stream::SharedMessage /*message*/) override {}
  [[nodiscard]] bool congested() const override { return false; }
};

// The besieged player. It replaces lost towers, and builds or sells one wall in every tick.
class Defender {
 public:
  Defender(std::uint32_t towers, std::uint64_t seed) : towers_(towers), random_(seed) {}

  [[nodiscard]] std::span<const defense::Command> next_commands(const defense::Game& game);

 private:
  void order(decltype(defense::Command::action) action);
  void build_somewhere(const defense::Level& level, KindId kind);

  std::uint32_t towers_;
  Random random_;
  std::uint32_t sequence_ = 0;
  std::vector<defense::Command> commands_;
};

class Scene {
 public:
  // Bakes the map, fills it and lets it settle, in the caller's pool.
  [[nodiscard]] static Result<std::unique_ptr<Scene>> make(const SceneOptions& options);

  const engine::TickTiming& tick(const engine::Schedule& schedule);

  [[nodiscard]] const defense::Game& game() const { return *game_; }
  [[nodiscard]] std::uint64_t bytes_published() const {
    return broadcaster_ ? broadcaster_->bytes_published() : 0;
  }

 private:
  defense::Publisher* seat_viewers(const SceneOptions& options, const defense::Setup& setup);
  void start_horde(const SceneOptions& options, defense::Setup setup);
  void start_siege(const SceneOptions& options, defense::Setup setup);
  Result<> start_stacks(const SceneOptions& options, defense::Setup setup);

  NullSink null_sink_;
  std::optional<stream::Broadcaster> broadcaster_;
  std::optional<defense::ScenePublisher> publisher_;
  std::optional<defense::Game> game_;
  std::optional<Defender> defender_;
};

}  // namespace redoubt::bench
