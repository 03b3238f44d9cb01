#include "server/games/defense/hosted_game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bitset>

#include "server/games/defense/navmesh_lines.hpp"
#include "server/games/defense/seats.hpp"
#include "server/games/defense/wire/actions.hpp"
#include "server/games/defense/wire/messages.hpp"
#include "server/games/defense/wire/to_wire.hpp"

namespace redoubt::defense {
namespace {

// A steady load has no waves for snapshots to announce.
Rules rules_in_force(const Setup& setup) {
  Rules rules = *setup.rules;
  if (setup.load) {
    rules.goal = Goal::survive;
    rules.waves.clear();
    rules.script.reset();
  }
  return rules;
}

std::optional<game::Notice> notice_of(const Command& accepted) {
  if (const auto* gift = std::get_if<Give>(&accepted.action)) {
    return game::Notice{wire::NoticeKind::Gift,
                        fmt::format("{{player}} gave {{other}} {} credit{}.", gift->credits,
                                    gift->credits == 1 ? "" : "s"),
                        gift->to};
  }
  if (!std::holds_alternative<CallWave>(accepted.action)) return std::nullopt;
  return game::Notice{wire::NoticeKind::WaveCalled, "{player} called the next wave early."};
}

BuildState after_seat_changes(const Game& simulation, std::span<const game::Command> changes) {
  BuildState after(simulation.state());
  const Seats seats{simulation.setup(), after.progress, after.players, after.structures,
                    after.bodies};
  for (const game::Command& change : changes) {
    if (const auto* join = std::get_if<Join>(&change.action)) {
      seats.join(change.player, join->participant);
    } else if (std::holds_alternative<Vacate>(change.action)) {
      seats.vacate(change.player);
    } else {
      after.players.seats.at(change.player).seated = false;
    }
  }
  return after;
}

}  // namespace

HostedGame::HostedGame(const game::Level& level, const Setup& setup)
    : game::Game(level),
      publisher_(broadcaster(), rules_in_force(setup)),
      simulation_(setup, &publisher_),
      preview_(std::make_shared<BuildPreview>(setup)) {
  on_state_changed();
}

const engine::TickTiming& HostedGame::tick(std::span<const game::Command> commands,
                                           const engine::Schedule& schedule) {
  commands_.clear();
  results_.clear();
  for (const game::Command& command : commands) {
    if (const std::optional<Command> own = from_engine(command)) {
      commands_.push_back(*own);
    } else {
      results_.push_back({command.sequence, wire::Refusal::NotAllowed, "That is no command."});
    }
  }
  const engine::TickTiming& timing = simulation_.tick(commands_, schedule);
  for (const CommandResult& each : simulation_.results()) {
    results_.push_back(
        {each.sequence, to_wire(each.refusal), explain(each.refusal), each.structure});
    if (each.refusal != Refusal::none || each.sequence == 0) continue;
    results_.back().notice =
        notice_of(*std::ranges::find(commands_, each.sequence, &Command::sequence));
  }
  on_state_changed();
  return timing;
}

// Someone who joins in a pause is shown the credits and structures that they will have.
void HostedGame::hold(std::span<const game::Command> seat_changes) {
  const State& state = simulation_.state();
  build_state_ =
      seat_changes.empty()
          ? nullptr
          : std::make_shared<const BuildState>(after_seat_changes(simulation_, seat_changes));
  const Events none;
  publisher_.hold({state.progress, build_state_ ? build_state_->players : state.players,
                   build_state_ ? build_state_->structures : state.structures, state.horde,
                   state.bodies, none, state.mode, simulation_.boosts()});
}

std::vector<game::Player> HostedGame::players() const {
  const State& state = simulation_.state();
  std::bitset<kNoPlayer + 1> builders;
  for (const Structure& structure : state.structures.list) builders.set(structure.owner);
  std::vector<game::Player> all;
  for (PlayerId owner = 0; owner < state.players.end_of_owners(); ++owner) {
    if (!state.players.has_owner(owner) || state.players.owner(owner).is_nobody()) continue;
    const Player& each = state.players.owner(owner);
    all.push_back({.participant = each.holder.id,
                   .seat = owner < kMaxPlayers ? owner : kNoPlayer,
                   .present = each.seated,
                   .owns_entities = builders[owner],
                   .stats = {{"kills", each.kills},
                             {"built", each.built},
                             {"earned", each.earned},
                             {"spent", each.spent},
                             {"given", each.given}}});
  }
  return all;
}

game::StateEncoder HostedGame::save(Fork& fork) {
  std::shared_ptr<Checkpoint> copy = std::move(spare_checkpoint_);
  if (copy.use_count() != 1) copy = std::make_shared<Checkpoint>();
  std::atomic_thread_fence(std::memory_order_acquire);  // its last reader was another thread
  simulation_.save(*copy, fork);
  if (!status_.is_small) spare_checkpoint_ = copy;
  return [copy](game::Bytes& bytes) { encode(*copy, bytes); };
}

Result<> HostedGame::restore(game::ByteView state) {
  return decode_checkpoint(state)
      .and_then([&](Checkpoint checkpoint) { return simulation_.restore(std::move(checkpoint)); })
      .map([&] { on_state_changed(); });
}

stream::GameFields HostedGame::describe(flatbuffers::FlatBufferBuilder& builder) const {
  const Setup& setup = simulation_.setup();
  return {.rules = write_rules(builder, *setup.rules, setup.difficulty)};
}

game::Query HostedGame::query(PlayerId seat, const wire::Preview& preview) {
  std::vector<Build> builds = builds_of(preview);
  if (builds.empty()) return {};
  return [previewer = preview_, state = build_state(), seat, builds = std::move(builds),
          sequence = preview.sequence()] {
    return make_survey(sequence, previewer->after(*state, seat, builds));
  };
}

game::Query HostedGame::shared_query() {
  const nav::Routes& walked = simulation_.routes().foot;
  std::pair<std::size_t, EntityId> carved{0, kNoEntity};
  for (const nav::Obstacle& obstacle : walked.obstacles) {
    if (!obstacle.rubble) carved = {carved.first + 1, obstacle.id};
  }
  if (std::exchange(routes_sent_for_, carved) == carved) return {};
  // Routes are shown ignoring wrecks. With no wrecks, the game's own routes can be reused.
  if (carved.first == walked.obstacles.size()) {
    return [baked = simulation_.setup().level, solved = std::make_shared<nav::Routes>(walked)] {
      return make_survey(0, survey_routes(*baked, solved->mesh, solved->field));
    };
  }
  return [previewer = preview_, state = build_state()] {
    return make_survey(0, previewer->as_it_is(*state));
  };
}

std::vector<Vec3> HostedGame::debug_lines(stream::View view) const {
  return navmesh_lines(simulation_.routes().foot.mesh, view);
}

std::vector<game::PlacedEntity> HostedGame::placed_entities() const {
  std::vector<game::PlacedEntity> placed;
  for (const Structure& each : simulation_.state().structures.list) {
    placed.push_back({each.id, each.cell, each.y});
  }
  return placed;
}

void HostedGame::on_state_changed() {
  build_state_ = nullptr;
  const State& state = simulation_.state();
  const Progress& progress = state.progress;
  const EntityCounts counts = simulation_.entity_counts();
  status_ = {progress.tick,
             progress.elapsed,
             to_wire(progress.phase),
             simulation_.is_small(),
             {progress.wave, counts.enemies, counts.bodies, counts.structures,
              state.totals.tiles_rebuilt, progress.base_health},
             simulation_.is_checkpoint_due()};
}

std::shared_ptr<const BuildState> HostedGame::build_state() {
  if (!build_state_) build_state_ = std::make_shared<const BuildState>(simulation_.state());
  return build_state_;
}

}  // namespace redoubt::defense
