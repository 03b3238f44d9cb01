#include "loadtest/scenario/scenario_file.hpp"

#include "loadtest/report/threshold.hpp"
#include "shared/core/embedded.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::loadtest {

EmbeddedFiles scenario_files();

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int kScenarioVersion = 2;
constexpr std::size_t kMaxStages = 100;

// Without a fallback, the key is required.
Clock::duration duration_in(TomlTable& table, const std::string& key,
                            std::optional<Clock::duration> fallback = {},
                            Result<Clock::duration> (*parse)(std::string_view) = parse_duration) {
  if (fallback && !table.has(key)) return *fallback;
  const Result<Clock::duration> span = parse(table.text(key));
  if (!span) table.reject(key, key + ": " + span.error().cause, span.error().remedy);
  return span.value_or(1s);
}

std::string read_game_name(TomlTable& file, std::string_view fallback) {
  const Result<std::string> name = parse_game_name(file.text("game", fallback));
  if (!name) file.reject("game", name.error().cause, name.error().remedy);
  return name.value_or(std::string(kDefaultGame));
}

MatchPlan read_match(TomlTable table, const fs::path& folder, const std::string& game,
                     const GameSchema& schema) {
  const auto name_or_path = [&](std::string_view key) {
    const std::string text = table.text(key, "");
    return is_path(text) ? (folder / text).generic_string() : text;
  };
  MatchPlan match{.game = game};
  match.players = table.integer("players", {0, kMaxPlayers}, match.players);
  match.spectators = table.integer("spectators", {0, kMaxSpectators}, match.spectators);
  if (table.has("enemies")) match.enemies = table.integer("enemies", {0, kMaxEnemies});
  match.map = name_or_path("map");
  match.rules = name_or_path("rules");
  match.view_m = table.number("view_m", {1, kMaxViewM}, match.view_m);
  match.commands_per_second =
      table.number("commands_per_second", {0.01, 20}, match.commands_per_second);
  if (table.has("lifetime")) match.lifetime = duration_in(table, "lifetime");
  for (const auto& [key, range, default_value] : schema.settings)
    match.game_settings[key] = table.number(key, range, default_value);
  return match;
}

std::vector<MatchPlan> read_kinds(TomlTable& file, const fs::path& folder,
                                  const SchemaLookup& schema_of) {
  const auto read = [&](const TomlTable& table, const std::string& game, TomlTable& named_in) {
    const GameSchema schema = schema_of(game);
    MatchPlan match = read_match(table, folder, game, schema);
    if (const Result<> supported = check_for_game(match, schema); !supported)
      named_in.reject("game", supported.error().cause, supported.error().remedy);
    return match;
  };
  const std::string game = read_game_name(file, kDefaultGame);
  std::vector<MatchPlan> kinds;
  for (TomlTable& table : file.tables("kind", kMaxKinds)) {
    kinds.push_back(read(table, read_game_name(table, game), table));
    kinds.back().share = table.number("share", {0.001, 10'000}, 1);
    if (kinds.back().clients() == 0)
      table.reject("players", "this kind has no players and no spectators",
                   "give it some, or remove it");
  }
  if (kinds.empty()) return {read(file.table("match"), game, file)};
  if (file.has("match"))
    file.reject("match", "a scenario has [match] or [[kind]], not both",
                "move these keys into each kind");
  return kinds;
}

Outage read_outage(TomlTable table) {
  Outage outage{.is_expected = table.flag("expected", false)};
  if (table.has("retry_for")) outage.retry_for = duration_in(table, "retry_for");
  return outage;
}

Mix read_mix(TomlTable table) {
  Mix mix;
  mix.reconnectors = table.number("reconnectors", {0, 1}, mix.reconnectors);
  mix.reconnect_every = duration_in(table, "reconnect_every", mix.reconnect_every);
  mix.slow_readers = table.number("slow_readers", {0, 1}, mix.slow_readers);
  mix.read_pause = duration_in(table, "read_pause", mix.read_pause);
  mix.browsers = table.number("browsers", {0, 1}, mix.browsers);
  mix.cold_caches = table.number("cold_caches", {0, 1}, mix.cold_caches);
  mix.placing_share = table.number("placing_share", {0, 1}, mix.placing_share);
  mix.panning_share = table.number("panning_share", {0, 1}, mix.panning_share);
  return mix;
}

Network read_network(TomlTable table) {
  return {duration_in(table, "delay", 0s, parse_delay),
          duration_in(table, "jitter", 0s, parse_delay)};
}

std::vector<LoadStage> read_stages(TomlTable& file, int first_matches) {
  std::vector<LoadStage> stages;
  for (TomlTable& table : file.tables("stage", kMaxStages))
    stages.push_back({table.integer("matches", {0, kMaxMatches}), duration_in(table, "duration")});
  if (stages.empty()) return {{first_matches, duration_in(file, "duration", LoadStage{}.duration)}};
  if (file.has("duration"))
    file.reject("duration", "the stages have their own durations", "remove this one");
  return stages;
}

}  // namespace

Result<Scenario> parse_scenario(std::string_view bytes, const fs::path& path,
                                const SchemaLookup& schema_of) {
  Result<TomlTable> parsed = TomlTable::parse(bytes, path.string());
  if (!parsed) return fail(parsed.error());
  TomlTable& file = *parsed;
  file.version(kScenarioVersion);

  Scenario scenario{.name = path.stem().string(), .description = file.text("description", "")};
  scenario.seed = file.integer<std::uint64_t>("seed", {0, static_cast<double>(kMaxSeed)}, 1);
  scenario.matches = file.integer("matches", {0, kMaxMatches}, scenario.matches);
  scenario.warm_up = duration_in(file, "warm_up", 0s, parse_duration_or_zero);
  scenario.stages = read_stages(file, scenario.matches);
  scenario.record = file.flag("record", false);
  scenario.thresholds = file.texts("thresholds");
  scenario.kinds = read_kinds(file, path.parent_path(), schema_of);
  scenario.mix = read_mix(file.table("mix"));
  scenario.network = read_network(file.table("network"));
  scenario.outage = read_outage(file.table("outage"));

  const GameCounts game_counts = zero_counts(counters_of(scenario, schema_of));
  for (const std::string& text : scenario.thresholds) {
    if (const Result<Threshold> threshold = parse_threshold(text, game_counts); !threshold)
      file.reject("thresholds", threshold.error().cause, threshold.error().remedy);
  }
  if (const Result<> fits = check_size(scenario); !fits)
    file.reject("matches", fits.error().cause, fits.error().remedy);
  return file.finish().map([&] { return scenario; });
}

Result<Scenario> find_scenario(const std::string& name_or_path, const SchemaLookup& schema_of) {
  const std::string bundled = lower_case(name_or_path) + ".toml";
  if (const auto bytes = find_embedded(scenario_files(), bundled))
    return parse_scenario(*bytes, bundled, schema_of);
  if (std::error_code ignored; !is_path(name_or_path) && !fs::exists(name_or_path, ignored)) {
    return fail("", "no scenario is named " + quote(name_or_path),
                suggest(name_or_path, bundled_scenarios()));
  }
  return read_file(name_or_path, kMaxTomlBytes).and_then([&](const std::string& bytes) {
    return parse_scenario(bytes, name_or_path, schema_of);
  });
}

std::vector<std::string> bundled_scenarios() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : scenario_files())
    names.push_back(fs::path(file.path).stem().string());
  return names;
}

}  // namespace redoubt::loadtest
