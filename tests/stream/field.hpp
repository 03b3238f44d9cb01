// A stand-in for the game, whose entities wander and change form, and a client that watches it.
#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "client/cpp/world.hpp"
#include "server/games/defense/wire/messages.hpp"
#include "server/games/defense/wire/scene_publisher.hpp"
#include "server/stream/broadcaster.hpp"
#include "shared/core/random.hpp"

namespace redoubt::stream {

struct FieldSetup {
  float side_m = 160;
  std::uint32_t soldiers = 1500;
  std::uint64_t seed = 1;
  bool mesh = false;
};

class Field {
 public:
  explicit Field(const FieldSetup& setup);

  // Soldiers walk at up to 3.6 m/s, jostled, and turn back at the map's edge.
  void march();
  // Some soldiers die, enter, are hurt, are thrown or land, and a structure may come or go.
  void fight();
  // Ends the tick.
  void publish();

  defense::Level level;
  defense::Rules rules;
  defense::State state;
  defense::Events events;
  std::optional<Broadcaster> broadcaster;
  std::optional<defense::ScenePublisher> publisher;

 private:
  void enlist(EntityId id, Vec2 place);
  Vec2 anywhere();
  void strike_a_soldier();
  void tumble_bodies();
  void change_structures();

  Random random_;
};

inline Result<SplitMessage> welcome_to(const defense::Level& level, const defense::Rules& rules,
                                       const Greeting& greeting) {
  return encode_map(defense::map_info(level)).map([&](const EncodedMap& map) {
    return make_welcome("defense", map, greeting, [&](auto& builder) {
      return GameFields{.rules = defense::write_rules(builder, rules, game::Difficulty::normal)};
    });
  });
}

class Watcher final : public MessageSink {
 public:
  explicit Watcher(Field& field, std::size_t bytes_per_second = kDefaultBytesPerSecond)
      : id(field.broadcaster->add_viewer(*this, bytes_per_second)) {
    EXPECT_TRUE(world.apply(*welcome_to(field.level, field.rules, {})->joined()));
  }

  void send(SharedMessage message) override {
    EXPECT_TRUE(world.apply(*message));
    bytes += message->size();
    last_message = std::move(message);
  }

  [[nodiscard]] bool congested() const override { return is_congested; }

  ViewerId id;
  client::World world;
  bool is_congested = false;
  std::size_t bytes = 0;
  SharedMessage last_message;
};

}  // namespace redoubt::stream
