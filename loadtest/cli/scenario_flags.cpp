// The flags that override a scenario. Those of a match apply to every kind.
#include "loadtest/cli/flags.hpp"
#include "loadtest/scenario/scenario_file.hpp"

namespace redoubt::loadtest {
namespace {

void declare_game(CLI::App& command, Arguments& arguments) {
  const auto keep = [&arguments](const std::string& word) {
    const std::string game = or_usage_error("--game", parse_game_name(word));
    arguments.changes.emplace_back([game](Scenario& scenario) {
      for (MatchPlan& kind : scenario.kinds) {
        if (kind.game != game) kind.game_settings.clear();
        kind.game = game;
      }
    });
  };
  command
      .add_option_function<std::string>("--game", keep, "The game that the matches play (defense)")
      ->type_name("NAME");
}

void declare_load(CLI::App& command, Arguments& arguments) {
  const auto add = [&]<class Value>(const char* flag, const char* type, const char* help,
                                    void (*change)(Scenario&, Value)) {
    const auto keep = [&arguments, change](const Value& value) {
      arguments.changes.emplace_back([=](Scenario& scenario) { change(scenario, value); });
    };
    return command.add_option_function<std::decay_t<Value>>(flag, keep, help)->type_name(type);
  };
  std::string names;
  for (const std::string& name : bundled_scenarios()) names += name + ", ";
  command.add_option("--scenario", arguments.scenario, names + "or a TOML file; flags win over it")
      ->type_name("NAME|FILE");
  add(
      "--matches", "N", "Matches at once, at the peak (1)",
      +[](Scenario& s, int count) { s.set_peak_matches(count); })
      ->check(within(1, kMaxMatches));
  add(
      "--players", "N", "Players in each match (4)",
      +[](Scenario& s, int count) {
        for (MatchPlan& kind : s.kinds) kind.players = count;
      })
      ->check(within(0, kMaxPlayers));
  add(
      "--spectators", "N", "Spectators of each match (0)",
      +[](Scenario& s, int count) {
        for (MatchPlan& kind : s.kinds) kind.spectators = count;
      })
      ->check(within(0, kMaxSpectators));
  add(
      "--enemies", "N", "Hold this many enemies alive in each match, in place of the waves",
      +[](Scenario& s, int count) {
        for (MatchPlan& kind : s.kinds) kind.enemies = count;
      })
      ->check(within(0, kMaxEnemies));
  add(
      "--view", "METRES", "The side of each client's view (96)",
      +[](Scenario& s, double side_m) {
        for (MatchPlan& kind : s.kinds) kind.view_m = static_cast<float>(side_m);
      })
      ->check(within(1, kMaxViewM));
  add(
      "--seed", "N", "Of the matches and the bots' choices (1)",
      +[](Scenario& s, std::uint64_t seed) { s.seed = seed; })
      ->check(within(0, static_cast<double>(kMaxSeed)));
  add(
      "--map", "NAME|FILE", "A map that the server has, or a file for local tower defense",
      +[](Scenario& s, const std::string& map) {
        for (MatchPlan& kind : s.kinds) kind.map = map;
      });
  add(
      "--rules", "NAME|FILE", "Rules that the server has, or a file for local tower defense",
      +[](Scenario& s, const std::string& rules) {
        for (MatchPlan& kind : s.kinds) kind.rules = rules;
      });
  command.add_flag_callback(
      "--record",
      [&arguments] { arguments.changes.emplace_back([](Scenario& s) { s.record = true; }); },
      "Have a local server record its matches, in a temporary folder");
}

void declare_times(CLI::App& command, Arguments& arguments) {
  const auto add_time = [&](const char* flag, const char* help,
                            Result<Clock::duration> (*parse)(std::string_view),
                            void (*change)(Scenario&, Clock::duration)) {
    const auto keep = [=, &arguments](const std::string& word) {
      const Clock::duration span = or_usage_error(flag, parse(word));
      arguments.changes.emplace_back([=](Scenario& scenario) { change(scenario, span); });
    };
    command.add_option_function<std::string>(flag, keep, help)->type_name("TIME");
  };
  add_time("--duration", "How long to measure (30s)", parse_duration,
           [](Scenario& s, Clock::duration span) { s.set_duration(span); });
  add_time("--warm-up", "How long to play before that (0s)", parse_duration_or_zero,
           [](Scenario& s, Clock::duration span) { s.warm_up = span; });
  add_time("--delay", "Delay each client's bytes by this in each direction, up to 2s (0s)",
           parse_delay, [](Scenario& s, Clock::duration span) { s.network.delay = span; });
  add_time("--jitter", "Vary that delay by up to this either way, up to 2s (0s)", parse_delay,
           [](Scenario& s, Clock::duration span) { s.network.jitter = span; });
  add_time("--retry-for",
           "How long a client tries to return to its seat (5s, or 2m if outages are expected)",
           parse_duration, [](Scenario& s, Clock::duration span) { s.outage.retry_for = span; });
  command.add_flag_callback(
      "--expect-outages",
      [&arguments] {
        arguments.changes.emplace_back([](Scenario& s) { s.outage.is_expected = true; });
      },
      "A server that goes away and returns in time is no fault");
}

}  // namespace

void declare_scenario(CLI::App& command, Arguments& arguments) {
  declare_game(command, arguments);
  declare_load(command, arguments);
  declare_times(command, arguments);
}

}  // namespace redoubt::loadtest
