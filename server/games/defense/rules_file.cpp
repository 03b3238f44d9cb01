#include "server/games/defense/rules_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/content/script_file.hpp"
#include "server/games/defense/rules_kinds.hpp"
#include "server/games/defense/setup.hpp"
#include "shared/core/text.hpp"

namespace redoubt::defense {
namespace {

constexpr int kNewestVersion = 1;
constexpr std::size_t kMaxWaves = 1000;
constexpr double kDayS = 86'400;

void borrow_kinds(TomlTable& file, const FindRules& find_bundled, Rules& rules) {
  const std::string name = file.text("kinds_from");
  std::optional<Rules> lender = find_bundled ? find_bundled(name) : std::nullopt;
  if (!lender) {
    file.reject("kinds_from", fmt::format("no bundled rules are named {}", quote(name)));
    return;
  }
  rules.enemies = std::move(lender->enemies);
  rules.structures = std::move(lender->structures);
}

void read_script_name(TomlTable& file, Rules& rules) {
  if (!file.has("script")) return;
  const std::string name = read_words(file, "script");
  if (!content::is_script_name(name)) {
    file.reject("script",
                fmt::format("{} is not a .lua file inside the rules' folder", quote(name)),
                R"(write it like "boss.lua" or "scripts/boss.lua")");
  }
  rules.script = {name};
}

void read_goal(TomlTable& file, Rules& rules) {
  rules.goal = read_enum(file, "goal", {"survive", "clear", "endless", "script"}, rules.goal);
  if (rules.goal == Goal::script && !rules.script)
    file.lack("goal", R"(goal = "script" needs a script)");
  if (rules.goal == Goal::survive) {
    rules.duration_s = file.number("duration_s", {1, kDayS}, rules.duration_s);
  } else {
    refuse_keys(file, {"duration_s"}, R"(goal = "survive")");
  }
  if (rules.goal == Goal::endless) {
    rules.repeated_waves = file.integer<std::uint32_t>("repeated_waves", {1, kMaxWaves}, 1);
    rules.repeat_gap_s = file.number("repeat_gap_s", {5, 3600}, rules.repeat_gap_s);
    rules.repeat_growth = file.number("repeat_growth", {1.01, 10}, rules.repeat_growth);
  } else {
    refuse_keys(file, {"repeated_waves", "repeat_gap_s", "repeat_growth"}, R"(goal = "endless")");
  }
}

Wave read_wave(TomlTable& table, const Rules& rules) {
  Wave wave;
  wave.start_s = table.number("start_s", {0, kDayS});
  if (rules.goal == Goal::survive && wave.start_s >= rules.duration_s) {
    table.reject("start_s", fmt::format("this wave would never start: the match ends at {} s",
                                        rules.duration_s));
  }
  wave.spread_s = table.number("spread_s", {0.1, kDayS}, wave.spread_s);
  wave.health_scale = table.number("health_scale", {0.01, 1000}, wave.health_scale);
  wave.credits = table.integer("credits", kCreditsRange, 0);
  wave.spawn = table.integer<std::uint8_t>("spawn", {1, kMaxSpawnNumber}, kEverySpawn);
  wave.message = read_words(table, "message");

  TomlTable counts = table.table("enemies");
  wave.groups = read_counts(counts, rules.enemies, kMaxEnemies);
  if (rules.script) return wave;  // which may fill it
  if (!table.has("enemies")) table.lack("enemies", "this wave has no enemies");
  if (wave.groups.empty()) counts.lack({}, "this wave has no enemies");
  return wave;
}

void read_waves(TomlTable& file, Rules& rules) {
  std::uint64_t enemies = 0;
  for (TomlTable& table : file.tables("wave", kMaxWaves)) {
    rules.waves.push_back(read_wave(table, rules));
    for (const WaveGroup& group : rules.waves.back().groups) enemies += group.count;
    if (enemies > kMaxEnemies) {
      table.reject("enemies", fmt::format("the waves hold more than {} enemies", kMaxEnemies));
    }
  }
  if (rules.waves.empty() && rules.goal != Goal::script)
    file.lack("wave", "the rules need at least one [[wave]]");
  if (rules.repeated_waves > std::max<std::size_t>(rules.waves.size(), 1))
    file.reject("repeated_waves", "there are not that many waves");
  std::ranges::stable_sort(rules.waves, {}, &Wave::start_s);
}

// Each may borrow its kinds from the next.
Result<Rules> parse_chain(std::span<const RulesText> texts, std::string_view source) {
  if (texts.empty()) return fail(std::string(source), "the rules are missing");
  const auto find_lender = [&](std::string_view /*name*/) {
    Result<Rules> lender = parse_chain(texts.subspan(1), source);
    return lender ? std::optional(std::move(*lender)) : std::nullopt;
  };
  return parse_rules(texts.front().text, texts.front().name, source, find_lender);
}

}  // namespace

Result<Rules> parse_rules(std::string_view text, std::string name, std::string_view source,
                          const FindRules& find_bundled) {
  Result<TomlTable> parsed = TomlTable::parse(text, source);
  if (!parsed) return fail(parsed.error());
  TomlTable& file = *parsed;
  file.version(kNewestVersion);

  Rules rules{std::move(name)};
  rules.description = read_words(file, "description");
  read_script_name(file, rules);
  read_goal(file, rules);
  rules.base_health = file.number("base_health", kHealthRange, rules.base_health);
  rules.starting_credits = file.integer("starting_credits", kCreditsRange);
  rules.refund_share = file.number("refund_share", {0, 1}, rules.refund_share);
  rules.health_per_extra_player =
      file.number("health_per_extra_player", {0, 10}, rules.health_per_extra_player);
  rules.wreck_lifetime_s = file.number("wreck_lifetime_s", {1, 600}, rules.wreck_lifetime_s);
  rules.wreck_health = file.number("wreck_health", kHealthRange, rules.wreck_health);
  rules.shared_bounty = file.flag("shared_bounty", rules.shared_bounty);
  rules.call_credits_per_s = file.number("call_credits_per_s", {0, 1000}, rules.call_credits_per_s);
  rules.patience_s = file.number("patience_s", {5, 3600}, rules.patience_s);
  auto& [normal, easy, hard] = rules.difficulty_scales;
  easy = file.number("easy_health", {0.01, normal}, easy);
  hard = file.number("hard_health", {normal, 100}, hard);

  if (file.has("kinds_from")) borrow_kinds(file, find_bundled, rules);
  read_kinds(file, rules);
  read_waves(file, rules);

  if (auto read = file.finish(); !read) return fail(read.error());
  return rules;
}

Result<Rules> parse_rules(std::span<const RulesText> texts, std::string_view source) {
  Result<Rules> rules = parse_chain(texts, source);
  if (!rules || !rules->script) return rules;
  if (texts.size() < 2 || texts.back().name != rules->script->name)
    return fail(std::string(source), "the script is missing");
  rules->script = texts.back();
  return rules;
}

}  // namespace redoubt::defense
