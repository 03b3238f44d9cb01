#include "server/games/defense/rules_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/games/defense/setup.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::defense {
namespace {

constexpr int kNewestVersion = 1;
constexpr std::size_t kMaxWaves = 1000;
constexpr std::size_t kMaxNameBytes = 32;

constexpr double kDayS = 86'400;
constexpr Range kHealth{1, 1e6};
constexpr Range kDamage{0, 1e6};
constexpr Range kCredits{0, 1e6};
// With every enemy of a match killed, a balance still fits in 32 bits.
constexpr Range kBounty{0, 1000};
constexpr Range kReloadS{0.03, 600};

template <class Kind>
std::string read_name(TomlTable& table, const std::vector<Kind>& earlier) {
  std::string name = table.text("name");
  if (trim(name).empty() || name.size() > kMaxNameBytes || printable(name) != name) {
    table.reject("name", fmt::format("a name is 1 to {} bytes of printable text, and {} is not",
                                     kMaxNameBytes, quote(name)));
  } else if (std::ranges::find(earlier, name, &Kind::name) != earlier.end()) {
    table.reject("name", fmt::format("the name {} is used twice", quote(name)));
  }
  return name;
}

std::string read_words(TomlTable& table, std::string_view key, std::string_view fallback = "") {
  constexpr std::size_t kMaxBytes = 200;
  std::string words = table.text(key, fallback);
  if (words.size() > kMaxBytes || printable(words) != words) {
    table.reject(key, fmt::format("{} is one line of up to {} bytes", key, kMaxBytes));
  }
  return words;
}

template <class Enum>
Enum read_enum(TomlTable& table, std::string_view key, const std::vector<std::string>& names,
               Enum fallback) {
  return static_cast<Enum>(table.choice(key, names, static_cast<std::size_t>(fallback)));
}

EnemyKind read_enemy(TomlTable& table, const Rules& rules) {
  EnemyKind kind;
  kind.name = read_name(table, rules.enemies);
  kind.gait = read_enum(table, "gait", {"foot", "vehicle", "flyer"}, kind.gait);
  kind.model = read_words(table, "model", kind.name);
  kind.hint = read_words(table, "hint");
  kind.boss = table.flag("boss", false);
  if (kind.boss && kind.gait == Gait::foot) table.reject("boss", "a boss is a vehicle or a flyer");
  kind.health = table.number("health", kHealth);
  kind.armour = table.number("armour", kDamage, kind.armour);
  kind.speed_mps = table.number("speed_mps", {0.1, 12});
  kind.bounty = table.integer("bounty", kBounty, kind.bounty);
  kind.base_damage = table.number("base_damage", kDamage, kind.base_damage);
  kind.damage = table.number("damage", kDamage, kind.damage);
  kind.range_m = table.number("range_m", {0, 64}, kind.range_m);
  kind.reload_s = table.number("reload_s", kReloadS, kind.reload_s);
  return kind;
}

// A number that would have no effect is a mistake, such as a forgotten weapon.
void refuse_keys(TomlTable& table, std::initializer_list<std::string_view> keys,
                 std::string_view needed) {
  for (const std::string_view key : keys) {
    if (table.has(key)) table.lack(key, fmt::format("{} has no effect without {}", key, needed));
  }
}

// Reads the values that an upgrade may change. An upgrade inherits those that it omits.
void read_numbers(TomlTable& table, StructureKind& kind) {
  const auto needed = [&](std::string_view key, Range range, float& value) {
    value = table.number(key, range, kind.level > 0 ? std::optional(value) : std::nullopt);
  };
  kind.cost = table.integer("cost", kCredits);
  needed("health", kHealth, kind.health);

  if (kind.weapon == Weapon::none) {
    refuse_keys(table, {"range_m", "targets"}, "a weapon");
  } else {
    needed("range_m", {1, 64}, kind.range_m);
    kind.targets = read_enum(table, "targets", {"ground", "air", "both"}, kind.targets);
  }
  if (kind.shoots()) {
    needed("damage", kDamage, kind.damage);
    kind.min_range_m = table.number("min_range_m", {0, 64}, kind.min_range_m);
    kind.reload_s = table.number("reload_s", kReloadS, kind.reload_s);
    if (kind.min_range_m >= kind.range_m) {
      table.reject("min_range_m", "min_range_m must be less than range_m");
    }
  } else {
    refuse_keys(table, {"damage", "min_range_m", "reload_s", "priority"}, "a weapon that fires");
  }
  if (kind.weapon == Weapon::cannon || kind.weapon == Weapon::flame) {
    needed("blast_radius_m", {0.5, 16}, kind.blast_radius_m);
    kind.blast_speed_mps = table.number("blast_speed_mps", {0, 30}, kind.blast_speed_mps);
  } else {
    refuse_keys(table, {"blast_radius_m", "blast_speed_mps"}, R"(weapon = "cannon" or "flame")");
  }
  if (kind.weapon == Weapon::frost) {
    needed("slow", {0.05, 0.8}, kind.slow);
  } else {
    refuse_keys(table, {"slow"}, R"(weapon = "frost")");
  }
}

StructureKind read_structure(TomlTable& table, const Rules& rules) {
  StructureKind kind;
  kind.name = read_name(table, rules.structures);
  kind.model = read_words(table, "model", kind.name);
  kind.hint = read_words(table, "hint");
  kind.height_m = table.number("height_m", {1, 10}, kind.height_m);
  kind.weapon =
      read_enum(table, "weapon", {"none", "gun", "cannon", "flame", "frost"}, kind.weapon);
  if (kind.shoots())
    kind.priority =
        read_enum(table, "priority", {"nearest", "first", "strongest", "weakest"}, kind.priority);
  read_numbers(table, kind);
  return kind;
}

void read_kinds(TomlTable& file, Rules& rules) {
  for (TomlTable& table : file.tables("enemy", kMaxKinds)) {
    rules.enemies.push_back(read_enemy(table, rules));
  }
  if (std::ranges::find(rules.enemies, Gait::foot, &EnemyKind::gait) == rules.enemies.end()) {
    file.lack("enemy", "the rules need at least one [[enemy]] that goes on foot");
  }
  std::vector<TomlTable> tables = file.tables("structure", kMaxKinds);
  for (TomlTable& table : tables) rules.structures.push_back(read_structure(table, rules));
  if (tables.empty()) file.lack("structure", "the rules need at least one [[structure]]");

  for (std::size_t first = 0; first < tables.size(); ++first) {
    std::size_t below = first;
    for (TomlTable& table : tables[first].tables("upgrade", kMaxUpgrades)) {
      StructureKind kind = rules.structures[below];
      kind.paid_before = kind.worth();
      ++kind.level;
      read_numbers(table, kind);
      rules.structures[below].upgrade = static_cast<KindId>(rules.structures.size());
      below = rules.structures.size();
      rules.structures.push_back(kind);
    }
  }
}

void borrow_kinds(TomlTable& file, const FindRules& find_bundled, Rules& rules) {
  const std::string name = file.text("kinds_from");
  for (const std::string_view key : {"enemy", "structure"}) {
    if (file.has(key)) file.reject(key, fmt::format("[[{}]] cannot be added to kinds_from", key));
  }
  std::optional<Rules> lender = find_bundled ? find_bundled(name) : std::nullopt;
  if (!lender) {
    file.reject("kinds_from", fmt::format("no bundled rules are named {}", quote(name)));
    return;
  }
  rules.enemies = std::move(lender->enemies);
  rules.structures = std::move(lender->structures);
}

void read_goal(TomlTable& file, Rules& rules) {
  rules.goal = read_enum(file, "goal", {"survive", "clear", "endless"}, rules.goal);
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

  wave.credits = table.integer("credits", kCredits, 0);

  TomlTable counts = table.table("enemies");
  for (std::size_t kind = 0; kind < rules.enemies.size(); ++kind) {
    const auto count = counts.integer<std::uint32_t>(rules.enemies[kind].name, {0, kMaxEnemies}, 0);
    if (count > 0) wave.groups.push_back({static_cast<KindId>(kind), count});
  }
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
  if (rules.waves.empty()) file.lack("wave", "the rules need at least one [[wave]]");
  if (rules.repeated_waves > std::max<std::size_t>(rules.waves.size(), 1))
    file.reject("repeated_waves", "there are not that many waves");
  std::ranges::stable_sort(rules.waves, {}, &Wave::start_s);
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
  read_goal(file, rules);
  rules.base_health = file.number("base_health", kHealth, rules.base_health);
  rules.starting_credits = file.integer("starting_credits", kCredits);
  rules.refund_share = file.number("refund_share", {0, 1}, rules.refund_share);
  rules.health_per_extra_player =
      file.number("health_per_extra_player", {0, 10}, rules.health_per_extra_player);
  rules.wreck_lifetime_s = file.number("wreck_lifetime_s", {1, 600}, rules.wreck_lifetime_s);
  rules.wreck_health = file.number("wreck_health", kHealth, rules.wreck_health);
  rules.shared_bounty = file.flag("shared_bounty", rules.shared_bounty);
  rules.call_credits_per_s = file.number("call_credits_per_s", {0, 1000}, rules.call_credits_per_s);
  rules.patience_s = file.number("patience_s", {5, 3600}, rules.patience_s);
  auto& [normal, easy, hard] = rules.difficulty_scales;
  easy = file.number("easy_health", {0.01, normal}, easy);
  hard = file.number("hard_health", {normal, 100}, hard);

  if (file.has("kinds_from")) {
    borrow_kinds(file, find_bundled, rules);
  } else {
    read_kinds(file, rules);
  }
  read_waves(file, rules);

  if (auto read = file.finish(); !read) return fail(read.error());
  return rules;
}

Result<Rules> parse_rules(std::span<const RulesText> texts, std::string_view source) {
  if (texts.empty()) return fail(std::string(source), "the rules are missing");
  return parse_rules(texts.front().text, texts.front().name, source, [&](std::string_view) {
    Result<Rules> lender = parse_rules(texts.subspan(1), source);
    return lender ? std::optional(std::move(*lender)) : std::nullopt;
  });
}

}  // namespace redoubt::defense
