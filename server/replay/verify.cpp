#include "server/replay/verify.hpp"

#include <fmt/format.h>

#include <utility>

#include "server/store/packed_map.hpp"
#include "server/games/defense/simulation_version.hpp"

namespace redoubt::replay {
namespace {

Result<defense::Setup> set_up(ReplayReader& reader, Fork& fork) {
  Result<defense::Rules> rules = defense::parse_rules(reader.origin().rules, reader.place());
  if (!rules) return fail(rules.error());
  return reader.packed_map()
      .and_then([&](const store::Bytes& packed) { return store::unpack_map(packed, reader.place()); })
      .and_then([&](terrain::Map map) { return defense::bake_level(std::move(map), fork); })
      .map([&](std::shared_ptr<const defense::Level> level) {
        return store::setup_of(reader.origin(), std::move(level),
                        std::make_shared<const defense::Rules>(std::move(*rules)));
      });
}

class Rerun {
 public:
  Rerun(defense::Setup setup, const engine::Schedule& schedule, std::string place, Verified& found)
      : game_(std::move(setup)), schedule_(schedule), place_(std::move(place)), found_(found) {}

  Result<> run(const Chunk& chunk) {
    if (chunk.from_tick != covered_) {
      return fail(place_,
                  fmt::format("ticks {} to {} were not recorded, so no later one can be run",
                              covered_, chunk.from_tick - 1));
    }
    if (chunk.simulation != defense::simulation_version() && other_version_.empty()) {
      other_version_ = fmt::format(
          "; from tick {} it was recorded by simulation version {:016x}, and this program has "
          "{:016x}",
          chunk.from_tick, chunk.simulation, defense::simulation_version());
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
    const bool same = store::run_again(game_, step, schedule());
    found_.commands += step.commands.size();
    return step.hash ? note_hash(same) : Result<>();
  }

  Result<> run_idle_to(Tick tick) {
    // Or a few bytes could ask for a day of ticks.
    if (tick - found_.ticks > kMaxTicksBetweenHashes) {
      return fail(place_, fmt::format("it has no hash in the {} ticks from tick {}",
                                      kMaxTicksBetweenHashes, found_.ticks));
    }
    while (game_.state().progress.tick < tick) game_.tick({}, schedule());
    return {};
  }

  Result<> note_hash(bool same) {
    const Tick ticks = game_.state().progress.tick;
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
    return game_.is_small() ? engine::kSerial : schedule_;
  }

  defense::Game game_;
  engine::Schedule schedule_;
  std::string place_;
  Verified& found_;
  Tick covered_ = 0;
  std::string other_version_;  // a likely cause, should a hash differ
};

Result<> verify(ReplayReader& reader, Fork& fork, const engine::Schedule& schedule,
                Verified& found) {
  if (const Result<store::Bytes> welcome = reader.welcome(); !welcome) return fail(welcome.error());
  Result<defense::Setup> setup = set_up(reader, fork);
  if (!setup) return fail(setup.error());

  Rerun rerun(std::move(*setup), schedule, reader.place(), found);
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

Verified verify_replay(ReplayReader& reader, Fork& fork, const engine::Schedule& schedule) {
  Verified found;
  if (Result<> passed = verify(reader, fork, schedule, found); !passed) {
    found.fault = std::move(passed.error());
  }
  return found;
}

}  // namespace redoubt::replay
