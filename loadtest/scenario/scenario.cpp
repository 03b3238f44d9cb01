#include "loadtest/scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "shared/core/duration.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

std::string counted(std::int64_t count, const char* one, const char* many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string describe_kind(const MatchPlan& match, std::int64_t count) {
  std::string text = fmt::format("{} of {} and {}", counted(count, "match", "matches"),
                                 counted(match.players, "player", "players"),
                                 counted(match.spectators, "spectator", "spectators"));
  if (match.game != kDefaultGame) text += ", in the game " + match.game;
  if (match.enemies) text += ", with " + counted(*match.enemies, "enemy", "enemies") + " each";
  if (!match.map.empty()) text += ", on " + printable(match.map);
  if (!match.rules.empty()) text += ", by the rules " + printable(match.rules);
  return text;
}

}  // namespace

float MatchPlan::value_of(const GameSetting& setting) const {
  const auto found = game_settings.find(setting.key);
  return found == game_settings.end() ? setting.default_value : found->second;
}

Clock::duration Scenario::duration() const {
  Clock::duration total{};
  for (const LoadStage& stage : stages) total += stage.duration;
  return total;
}

int Scenario::peak_matches() const {
  return std::max(matches, std::ranges::max(stages, {}, &LoadStage::matches).matches);
}

int Scenario::clients_per_match() const {
  return std::ranges::max_element(kinds, {}, &MatchPlan::clients)->clients();
}

std::vector<std::string> Scenario::games() const {
  std::set<std::string> names;
  for (const MatchPlan& kind : kinds) names.insert(kind.game);
  return {names.begin(), names.end()};
}

int Scenario::matches_at(Clock::duration time) const {
  time = std::max(time - warm_up, Clock::duration{});
  int from = matches;
  for (const LoadStage& stage : stages) {
    if (time < stage.duration) {
      const double progress = seconds_in(time) / seconds_in(stage.duration);
      return static_cast<int>(std::lround(from + ((stage.matches - from) * progress)));
    }
    time -= stage.duration;
    from = stage.matches;
  }
  return from;
}

void Scenario::set_peak_matches(int peak) {
  const int old_peak = peak_matches();
  const auto scale = [&](int& count) { count = ((count * peak) + old_peak - 1) / old_peak; };
  scale(matches);
  for (LoadStage& stage : stages) scale(stage.matches);
}

void Scenario::set_duration(Clock::duration total) {
  const double factor = seconds_in(total) / seconds_in(duration());
  for (LoadStage& stage : stages)
    stage.duration = std::chrono::floor<Clock::duration>(stage.duration * factor);
  stages.back().duration += total - duration();
}

// Sainte-Laguë's method, as for the seats of a parliament.
std::vector<Slot> assign_slots(const Scenario& scenario, int matches) {
  std::vector<int> counts(scenario.kinds.size());
  const auto priority = [&](std::size_t kind) {
    return scenario.kinds[kind].share / (counts[kind] + 0.5);
  };
  std::vector<Slot> slots;
  for (int index = 0; index < matches; ++index) {
    std::size_t best = 0;
    for (std::size_t kind = 1; kind < counts.size(); ++kind) {
      if (priority(kind) > priority(best)) best = kind;
    }
    slots.push_back({index, static_cast<int>(best), counts[best]++});
  }
  return slots;
}

int count_clients(const Scenario& scenario, int matches, int MatchPlan::* role) {
  int clients = 0;
  for (const Slot& slot : assign_slots(scenario, matches))
    clients += scenario.kinds[slot.kind].*role;
  return clients;
}

std::vector<GameCounter> counters_of(const Scenario& scenario, const SchemaLookup& schema_of) {
  std::vector<GameCounter> counters;
  std::set<std::string_view> keys;
  for (const std::string& game : scenario.games()) {
    for (const GameCounter& counter : schema_of(game).counters) {
      if (keys.insert(counter.key).second) counters.push_back(counter);
    }
  }
  return counters;
}

std::string describe_load(const Scenario& scenario) {
  const bool is_level = std::ranges::all_of(
      scenario.stages, [&](const LoadStage& stage) { return stage.matches == scenario.matches; });
  const std::vector<Slot> slots = assign_slots(scenario, scenario.peak_matches());
  std::string text = is_level ? "" : "up to ";
  for (int kind = 0; kind < std::ssize(scenario.kinds); ++kind) {
    if (kind > 0) text += "; ";
    text += describe_kind(scenario.kinds[kind], std::ranges::count(slots, kind, &Slot::kind));
  }
  if (scenario.mix.browsers > 0)
    text += fmt::format(", with {:.3g}% of all clients as browsers", 100 * scenario.mix.browsers);
  if (const auto& [delay, jitter] = scenario.network; (delay + jitter).count() > 0) {
    text += fmt::format(", with a delay of {:g} ms each way and {:g} ms of jitter",
                        1000 * seconds_in(delay), 1000 * seconds_in(jitter));
  }
  return text;
}

Result<> check_size(const Scenario& scenario) {
  const bool has_empty_kind = std::ranges::count(scenario.kinds, 0, &MatchPlan::clients) > 0;
  if (has_empty_kind && scenario.kinds.size() > 1)
    return fail("", "a kind of match has no players and no spectators",
                "give it some, or remove it");
  const int clients = count_clients(scenario, scenario.peak_matches(), &MatchPlan::players) +
                      count_clients(scenario, scenario.peak_matches(), &MatchPlan::spectators);
  if (clients >= 1 && clients <= kMaxClients) return {};
  return fail("", fmt::format("matches, players and spectators make {} clients", clients),
              fmt::format("ask for 1 to {}", kMaxClients));
}

Result<> check_for_game(const MatchPlan& match, const GameSchema& schema) {
  if (schema.seats > 0 && match.players > schema.seats) {
    return fail("", fmt::format("a match of {} has {} seats, too few for {} players", match.game,
                                schema.seats, match.players));
  }
  if (!match.enemies || schema.has_steady_load) return {};
  return fail("", "the game " + quote(match.game) + " has no steady load",
              "leave out --enemies and the scenario's enemies");
}

bool is_path(std::string_view text) { return text.find_first_of("./") != std::string_view::npos; }

Result<std::string> parse_game_name(std::string_view text) {
  constexpr std::size_t kMaxLength = 64;
  std::string name = lower_case(text);
  if (name.empty() || name.size() > kMaxLength ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
    return fail("", quote(text) + " is not a game's name",
                fmt::format("use 1 to {} letters, digits, hyphens and underscores", kMaxLength));
  }
  return name;
}

Result<Clock::duration> parse_duration(std::string_view text) {
  const auto span = parse_time_span(text);
  if (!span) return fail(span.error());
  if (*span < std::chrono::milliseconds(1) || *span > std::chrono::weeks(1))
    return fail("", quote(text) + " is not between 1ms and 168h");
  return std::chrono::round<Clock::duration>(*span);
}

Result<Clock::duration> parse_duration_or_zero(std::string_view text) {
  if (!trim(text).empty() && parse_time_span(text) == Clock::duration{}) return Clock::duration{};
  return parse_duration(text);
}

Result<Clock::duration> parse_delay(std::string_view text) {
  if (parse_number(trim(text)).value_or(0) != 0)
    return fail("", quote(text) + " has no unit", "write it as in 40ms");
  const auto span = parse_time_span(text);
  if (trim(text).empty() || !span || *span > kMaxDelay) {
    return fail("", fmt::format("{} is not a time from 0s to {}s", quote(text), kMaxDelay.count()),
                "write it as in 40ms");
  }
  return std::chrono::round<Clock::duration>(*span);
}

bool is_in_share(std::int64_t index, float share) {
  const auto among_first = [&](std::int64_t count) {
    return std::llround(static_cast<double>(count) * share);
  };
  return among_first(index + 1) > among_first(index);
}

}  // namespace redoubt::loadtest
