// One match of rally, as the engine runs it.
#pragma once

#include "server/engine/executor.hpp"
#include "server/games/rally/world.hpp"

namespace redoubt::rally {

class Game final : public game::Game {
 public:
  // Fails if the rules' cars and flags do not fit the course.
  [[nodiscard]] static Result<std::unique_ptr<Game>> create(Setup setup);
  explicit Game(Setup setup);

  [[nodiscard]] const Setup& setup() const { return world_.setup; }
  [[nodiscard]] const State& state() const { return world_.state; }

  const engine::TickTiming& tick(Commands commands, const engine::Schedule& schedule) override;
  [[nodiscard]] std::span<const game::CommandResult> results() const override {
    return world_.results;
  }
  void hold(Commands seat_changes) override;

  [[nodiscard]] game::Status status() const override;
  [[nodiscard]] std::vector<game::Player> players() const override;

  [[nodiscard]] std::uint64_t hash(Fork& fork) const override;
  [[nodiscard]] game::StateEncoder save(Fork& fork) override;
  [[nodiscard]] Result<> restore(game::ByteView bytes) override;

  [[nodiscard]] stream::GameFields describe(flatbuffers::FlatBufferBuilder& builder) const override;
  [[nodiscard]] game::Bytes seat_state(PlayerId seat) const override;
  [[nodiscard]] std::vector<Vec3> debug_lines(stream::View view) const override;

 private:
  World world_;
  engine::Executor executor_;
};

}  // namespace redoubt::rally
