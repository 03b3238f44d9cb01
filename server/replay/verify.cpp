#include "server/replay/verify.hpp"

#include <fmt/format.h>

#include <utility>

#include "server/store/packed_map.hpp"

namespace redoubt::replay {
namespace {

Result<std::unique_ptr<game::Game>> create_game(ReplayReader& reader, const game::Registry& games,
                                                Fork& fork) {
  const Result<const game::GameType*> type = games.find(reader.origin().game);
  if (!type) return fail(reader.place(), type.error().cause);
  return reader.packed_map()
      .and_then(
          [&](const store::Bytes& packed) { return store::unpack_map(packed, reader.place()); })
      .and_then([&](terrain::Map map) { return (*type)->load_level(map, fork, {}); })
      .and_then([&](const std::shared_ptr<const game::Level>& level) {
        return level->create_game(reader.origin().settings()).map_error([&](const Error& error) {
          return Error{reader.place(), error.message()};
        });
      });
}

class Rerun {
 public:
  Rerun(game::Game& game, const engine::Schedule& schedule, std::string place, Verified& found)
      : game_(game), schedule_(schedule), place_(std::move(place)), found_(found) {}

  Result<> run(const Chunk& chunk) {
    if (chunk.from_tick != covered_) {
      return fail(place_,
                  fmt::format("ticks {} to {} were not recorded, so no later one can be run",
                              covered_, chunk.from_tick - 1));
    }
    if (chunk.simulation != game_.type().simulation_version() && other_version_.empty()) {
      other_version_ = fmt::format(
          "; from tick {} it was recorded by simulation version {:016x}, and this program has "
          "{:016x}",
          chunk.from_tick, chunk.simulation, game_.type().simulation_version());
    }
    if (!chunk.steps_known) {
      return fail(place_,
                  fmt::format("from tick {} it has commands that this program does not know",
                              chunk.from_tick),
                  "it can still be watched");
    }
    if (!ReplayReader::decompress_messages(chunk)) {
      return fail(place_, fmt::format("the snapshots from tick {} are damaged", chunk.from_tick));
    }
    covered_ = chunk.to_tick;
    for (const store::Step& step : chunk.steps) {
      if (Result<> same = run(step); !same) return same;
    }
    if (!chunk.final_hash || chunk.to_tick == found_.ticks) return {};
    return run_idle_to(chunk.to_tick).and_then([&] {
      return note_hash(game_.state_hash() == *chunk.final_hash);
    });
  }

 private:
  Result<> run(const store::Step& step) {
    if (Result<> reached = run_idle_to(step.tick); !reached) return reached;
    const bool same = store::replay_step(game_, step, schedule());
    found_.commands += step.commands.size();
    return step.hash ? note_hash(same) : Result<>();
  }

  Result<> run_idle_to(Tick tick) {
    // Otherwise a tiny file could demand a day's worth of ticks.
    if (tick - found_.ticks > kMaxTicksBetweenHashes) {
      return fail(place_, fmt::format("it has no hash in the {} ticks from tick {}",
                                      kMaxTicksBetweenHashes, found_.ticks));
    }
    while (game_.status().tick < tick) game_.tick({}, schedule());
    return {};
  }

  Result<> note_hash(bool same) {
    const Tick ticks = game_.status().tick;
    if (!same) {
      found_.differs_at = ticks - 1;
      return fail(place_, fmt::format("the state after tick {} differs from the recorded one{}",
                                      ticks - 1, other_version_));
    }
    ++found_.hashes;
    found_.ticks = ticks;
    return {};
  }

  [[nodiscard]] const engine::Schedule& schedule() const {
    return game_.status().is_small ? engine::kSerial : schedule_;
  }

  game::Game& game_;
  engine::Schedule schedule_;
  std::string place_;
  Verified& found_;
  Tick covered_ = 0;
  std::string other_version_;  // a likely cause, should a hash differ
};

Result<> verify(ReplayReader& reader, const game::Registry& games, Fork& fork,
                const engine::Schedule& schedule, Verified& found) {
  if (const Result<store::Bytes> welcome = reader.welcome(); !welcome) return fail(welcome.error());
  const Result<std::unique_ptr<game::Game>> game = create_game(reader, games, fork);
  if (!game) return fail(game.error());

  Rerun rerun(**game, schedule, reader.place(), found);
  Result<> same;
  const Result<ReplayIndex> index = reader.scan([&](const Chunk& chunk) {
    same = rerun.run(chunk);
    return same.has_value();
  });
  if (!index) return fail(index.error());
  if (!same) return same;
  found.torn = index->ending == store::Ending::torn;
  if (index->ending == store::Ending::damaged) {
    return fail(reader.place(), fmt::format("the record at byte {}, after tick {}, is damaged",
                                            index->end, index->to_tick));
  }
  if (found.hashes == 0) return fail(reader.place(), "it holds no hash, so nothing was verified");
  return {};
}

}  // namespace

Verified verify_replay(ReplayReader& reader, const game::Registry& games, Fork& fork,
                       const engine::Schedule& schedule) {
  Verified found;
  if (Result<> passed = verify(reader, games, fork, schedule, found); !passed) {
    found.fault = std::move(passed.error());
  }
  return found;
}

}  // namespace redoubt::replay
