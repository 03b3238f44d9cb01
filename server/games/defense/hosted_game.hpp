// A tower-defense match behind the engine's interface.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "server/game/game.hpp"
#include "server/games/defense/build_preview.hpp"
#include "server/games/defense/game.hpp"
#include "server/games/defense/wire/scene_publisher.hpp"

namespace redoubt::defense {

class HostedGame final : public game::Game {
 public:
  HostedGame(const game::Level& level, const Setup& setup);

  [[nodiscard]] const defense::Game& simulation() const { return simulation_; }

  const engine::TickTiming& tick(std::span<const game::Command> commands,
                                 const engine::Schedule& schedule) override;
  [[nodiscard]] std::span<const game::CommandResult> results() const override { return results_; }
  void hold(std::span<const game::Command> seat_changes) override;

  [[nodiscard]] game::Status status() const override { return status_; }
  [[nodiscard]] std::vector<game::Player> players() const override;

  [[nodiscard]] std::uint64_t hash(Fork& fork) const override {
    return simulation_.state_hash(fork);
  }
  [[nodiscard]] game::StateEncoder save(Fork& fork) override;
  [[nodiscard]] Result<> restore(game::ByteView state) override;

  [[nodiscard]] std::span<const std::string> messages() const override {
    return simulation_.messages();
  }
  [[nodiscard]] std::string_view script_error() const override {
    return simulation_.state().mode.display.failure.message;
  }
  [[nodiscard]] stream::GameFields describe(flatbuffers::FlatBufferBuilder& builder) const override;
  [[nodiscard]] game::Query query(PlayerId seat, const wire::Preview& preview) override;
  // Surveys the current routes from the spawns.
  [[nodiscard]] game::Query shared_query() override;
  [[nodiscard]] std::vector<Vec3> debug_lines(stream::View view) const override;
  [[nodiscard]] std::vector<game::PlacedEntity> placed_entities() const override;

 private:
  void on_state_changed();
  [[nodiscard]] std::shared_ptr<const BuildState> build_state();

  ScenePublisher publisher_;
  defense::Game simulation_;
  std::vector<Command> commands_;
  std::vector<game::CommandResult> results_;
  game::Status status_;
  // A large match's last checkpoint. Copying into it saves faulting in as much new memory.
  std::shared_ptr<Checkpoint> spare_checkpoint_;

  std::shared_ptr<BuildPreview> preview_;  // used only by queries, which run one at a time
  // A copy for queries, made on demand. In a pause it has the pending seat changes applied.
  std::shared_ptr<const BuildState> build_state_;
  // The count of structures and the last one's id, when routes were last sent. Ids only rise, so no
  // other set of structures has both.
  std::optional<std::pair<std::size_t, EntityId>> routes_sent_for_;
};

}  // namespace redoubt::defense
