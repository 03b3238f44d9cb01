#include "server/game/rules_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/game/setup.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::game {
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

EnemyKind read_enemy(TomlTable& table, const Rules& rules) {
  EnemyKind kind;
  kind.name = read_name(table, rules.enemies);
  kind.gait = static_cast<Gait>(table.choice("gait", {"foot", "vehicle"}, 0));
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

StructureKind read_structure(TomlTable& table, const Rules& rules) {
  StructureKind kind;
  kind.name = read_name(table, rules.structures);
  kind.cost = table.integer("cost", kCredits);
  kind.health = table.number("health", kHealth);
  kind.height_m = table.number("height_m", {1, 10}, kind.height_m);
  kind.weapon = static_cast<Weapon>(table.choice("weapon", {"none", "gun", "cannon"}, 0));

  if (kind.weapon == Weapon::none) {
    refuse_keys(table, {"damage", "range_m", "min_range_m", "reload_s"}, "a weapon");
  } else {
    kind.damage = table.number("damage", kDamage);
    kind.range_m = table.number("range_m", {1, 64});
    kind.min_range_m = table.number("min_range_m", {0, 64}, kind.min_range_m);
    kind.reload_s = table.number("reload_s", kReloadS, kind.reload_s);
    if (kind.min_range_m >= kind.range_m) {
      table.reject("min_range_m", "min_range_m must be less than range_m");
    }
  }

  if (kind.weapon == Weapon::cannon) {
    kind.blast_radius_m = table.number("blast_radius_m", {0.5, 16});
    kind.blast_speed_mps = table.number("blast_speed_mps", {0, 30}, kind.blast_speed_mps);
  } else {
    refuse_keys(table, {"blast_radius_m", "blast_speed_mps"}, "weapon = \"cannon\"");
  }
  return kind;
}

Wave read_wave(TomlTable& table, const Rules& rules) {
  Wave wave;
  wave.start_s = table.number("start_s", {0, kDayS});
  if (wave.start_s >= rules.duration_s) {
    table.reject("start_s", fmt::format("this wave would never start: the match ends at {} s",
                                        rules.duration_s));
  }
  wave.spread_s = table.number("spread_s", {0.1, kDayS}, wave.spread_s);
  wave.health_scale = table.number("health_scale", {0.01, 1000}, wave.health_scale);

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
  std::ranges::stable_sort(rules.waves, {}, &Wave::start_s);
}

}  // namespace

Result<Rules> parse_rules(std::string_view text, std::string name, std::string_view source) {
  Result<TomlTable> parsed = TomlTable::parse(text, source);
  if (!parsed) return fail(parsed.error());
  TomlTable& file = *parsed;
  file.version(kNewestVersion);

  Rules rules{std::move(name)};
  rules.duration_s = file.number("duration_s", {1, kDayS}, rules.duration_s);
  rules.base_health = file.number("base_health", kHealth, rules.base_health);
  rules.starting_credits = file.integer("starting_credits", kCredits);
  rules.refund_share = file.number("refund_share", {0, 1}, rules.refund_share);
  rules.health_per_extra_player =
      file.number("health_per_extra_player", {0, 10}, rules.health_per_extra_player);
  rules.wreck_lifetime_s = file.number("wreck_lifetime_s", {1, 600}, rules.wreck_lifetime_s);
  rules.wreck_health = file.number("wreck_health", kHealth, rules.wreck_health);

  for (TomlTable& table : file.tables("enemy", kMaxKinds)) {
    rules.enemies.push_back(read_enemy(table, rules));
  }
  if (std::ranges::find(rules.enemies, Gait::foot, &EnemyKind::gait) == rules.enemies.end()) {
    file.lack("enemy", "the rules need at least one [[enemy]] that goes on foot");
  }
  for (TomlTable& table : file.tables("structure", kMaxKinds)) {
    rules.structures.push_back(read_structure(table, rules));
  }
  if (rules.structures.empty()) file.lack("structure", "the rules need at least one [[structure]]");
  read_waves(file, rules);

  if (auto read = file.finish(); !read) return fail(read.error());
  return rules;
}

}  // namespace redoubt::game
