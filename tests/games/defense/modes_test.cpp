// The bundled modes and the examples of docs/modding.md, played by bots on the default map.
#include <gmock/gmock.h>

#include "server/content/content.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/bots/trial.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "server/games/defense/script/calls.hpp"
#include "server/games/defense/script/events.hpp"
#include "tests/games/defense/test_game.hpp"
#include "tests/support/modding_doc.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::defense {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

Setup on_the_meadow(const std::string& rules, std::uint64_t seed = 1) {
  static const auto meadow = [] {
    SerialFork fork;
    return bake_level(content::load_map("meadow").value(), fork).value();
  }();
  Setup setup = setup_of(load_rules(rules).value(), meadow);
  setup.seed = seed;
  return setup;
}

// A whole match by two mixed bots.
struct PlayedMatch {
  explicit PlayedMatch(Setup match_setup) : setup(std::move(match_setup)) {
    Game game(setup);
    Team team(setup, Style::mixed, 2);
    while (!game.state().progress.over() && commands.size() < to_ticks(900)) {
      if (game.is_checkpoint_due()) checkpoints[commands.size()] = encode(game.save());
      const std::span<const Command> next = team.next_commands(game);
      game.tick(commands.emplace_back(next.begin(), next.end()), engine::kSerial);
      if (commands.size() % kTicksPerSecond == 0 || game.state().progress.over())
        hashes[commands.size()] = game.state_hash();
      messages.insert(messages.end(), game.messages().begin(), game.messages().end());
      has_had_boost = has_had_boost || !game.boosts().list.empty();
    }
    last = game.state();
  }

  // Plays its commands again in a new game, from that checkpoint.
  void expect_the_same(std::size_t first, std::size_t end, const engine::Schedule& schedule,
                       int threads) const {
    Game game(setup);
    ASSERT_TRUE(game.restore(decode_checkpoint(checkpoints.at(first)).value()));
    engine::Pool(threads).run([&] {
      for (std::size_t tick = first; tick < end; ++tick) {
        game.tick(commands[tick], schedule);
        if (!hashes.contains(tick + 1)) continue;
        ASSERT_EQ(game.state_hash(), hashes.at(tick + 1))
            << "tick " << tick << ", " << schedule.name << " on " << threads;
      }
    });
  }

  Setup setup;
  std::vector<std::vector<Command>> commands;
  std::map<std::size_t, game::Bytes> checkpoints;  // these two by the ticks run
  std::map<std::size_t, std::uint64_t> hashes;
  std::vector<std::string> messages;
  bool has_had_boost = false;
  State last;
};

class BundledMode : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Each, BundledMode, testing::Values("draft", "brood", "outposts"),
                         [](const auto& mode) { return mode.param; });

// The schedules and thread counts take turns, one for each checkpoint.
TEST_P(BundledMode, GivesOneHashAfterARestoreFromEveryCheckpoint) {
  const PlayedMatch played(on_the_meadow(GetParam()));
  EXPECT_EQ(played.last.mode.display.failure.message, "");
  ASSERT_GE(played.checkpoints.size(), 8);
  int turn = 0;
  for (const auto& [tick, bytes] : played.checkpoints) {
    const auto next = played.checkpoints.upper_bound(tick);
    played.expect_the_same(tick,
                           next == played.checkpoints.end() ? played.commands.size() : next->first,
                           engine::kSchedules[turn % engine::kSchedules.size()], 2 + (turn % 4));
    ++turn;
  }
}

// It plays each match 19 times, so it is run by hand.
TEST_P(BundledMode, DISABLED_GivesOneHashThroughoutOnEveryScheduleAndThreadCount) {
  const PlayedMatch played(on_the_meadow(GetParam()));
  for (const engine::Schedule& schedule : engine::kSchedules) {
    for (const int threads : {1, 2, 8})
      played.expect_the_same(0, played.commands.size(), schedule, threads);
  }
}

TEST_P(BundledMode, IsLostByIdleBots) {
  const Trial trial = play_trial(on_the_meadow(GetParam()), {.style = Style::idle});
  EXPECT_EQ(trial.progress.phase, Phase::lost);
  EXPECT_EQ(trial.script_error, "");
}

TEST(Draft, ASeedGivesTheSameRunHoweverLongPlayersPrepare) {
  const auto plan = [](std::uint64_t seed, Tick wait) {
    TestGame test(on_the_meadow("draft", seed));
    test.run(wait);
    test.order(Start{});
    return test.state().mode.script.storage;
  };
  EXPECT_EQ(plan(1, 0), plan(1, 77));
  EXPECT_NE(plan(1, 0), plan(2, 0));
}

TEST(Brood, TheQueenGoesThroughHerPhases) {
  auto setup = on_the_meadow("brood");
  setup.difficulty = Difficulty::easy;
  EXPECT_THAT(PlayedMatch(setup).messages,
              IsSupersetOf({"The brood has laid eggs on the route", "The queen has come.",
                            "The queen hardens, and calls her guard",
                            "The queen sheds her shell, and charges"}));
}

struct ModdingExample : testing::Test {
  PlayedMatch play(const std::string& name) {
    std::ptrdiff_t lines = 0;
    for (const auto& [path, text] : doc.files) {
      folder.write(path, text);
      if (path.starts_with("data/rules/" + name + ".")) lines += std::ranges::count(text, '\n');
    }
    EXPECT_LT(lines, 40);
    const auto setup = on_the_meadow(folder.path("data/rules/" + name + ".toml"));
    EXPECT_THAT(setup.rules->warnings, ElementsAre());
    PlayedMatch played(setup);
    EXPECT_EQ(played.last.progress.phase, Phase::won);
    return played;
  }

  ModdingDoc doc;
  ScratchFolder folder;
};

TEST_F(ModdingExample, TheFirstModeIsWonByKills) {
  EXPECT_EQ(play("bounty").last.mode.display.ending, "The bounty is yours.");
}

TEST_F(ModdingExample, SlimesSplit) { EXPECT_EQ(play("slimes").last.totals.spawned, 20 * 5); }

TEST_F(ModdingExample, BannersStrengthenTheirNeighbours) {
  EXPECT_TRUE(play("banners").has_had_boost);
}

TEST_F(ModdingExample, TwoPointsAreHeld) {
  EXPECT_EQ(play("hold").last.mode.display.ending, "Both points held.");
}

TEST_F(ModdingExample, TheTitanHasPhases) {
  const PlayedMatch played = play("titan");
  EXPECT_THAT(played.messages, ElementsAre("The titan calls its guard", "The titan charges"));
  EXPECT_EQ(played.last.totals.spawned, 21);
}

TEST(ScriptInterface, IsAllInTheManualAndTheAnnotations) {
  const std::string manual = ModdingDoc().text;
  const std::string types(script_annotations());
  std::size_t functions = 3;  // those of the timers
  for (const auto& event : script_events({})) {
    ++functions;
    EXPECT_THAT(manual, HasSubstr("`script.on_" + event.name + "`"));
    EXPECT_THAT(types, HasSubstr("function script.on_" + event.name + "("));
  }
  for (const Call& call : script_calls()) {
    ++functions;
    EXPECT_THAT(types, HasSubstr("function game." + call.name + "("));
    const std::size_t row = manual.find("| `game." + call.name + "` |");
    ASSERT_NE(row, std::string::npos) << call.name;
    for (const std::string& key : call.keys) {
      EXPECT_THAT(manual.substr(row, manual.find('\n', row) - row), HasSubstr("`" + key + "`"));
      EXPECT_THAT(types, testing::AnyOf(HasSubstr(" " + key + "?"), HasSubstr(" " + key + ":"),
                                        HasSubstr("@field " + key + " ")));
    }
  }
  std::size_t annotated = 0;
  for (std::size_t at = 0; (at = types.find("\nfunction ", at + 1)) != std::string::npos;)
    ++annotated;
  EXPECT_EQ(annotated, functions);
}

}  // namespace
}  // namespace redoubt::defense
