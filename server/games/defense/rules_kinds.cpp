#include "server/games/defense/rules_kinds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::defense {
namespace {

constexpr std::size_t kMaxNameBytes = 32;
constexpr Range kDamage{0, 1e6};
constexpr Range kReloadS{0.03, 600};
// In all generations, from one enemy.
constexpr std::uint32_t kMaxDescendants = 256;

// A buildable kind and then its upgrades, which here refer to each other by position in this list.
using Family = std::vector<StructureKind>;

// `taken` gains the name.
std::string read_name(TomlTable& table, std::vector<std::string>& taken) {
  std::string name = table.text("name");
  if (trim(name).empty() || name.size() > kMaxNameBytes || printable(name) != name) {
    table.reject("name", fmt::format("a name is 1 to {} bytes of printable text, and {} is not",
                                     kMaxNameBytes, quote(name)));
  } else if (std::ranges::count(taken, name) > 0) {
    table.reject("name", fmt::format("the name {} is used twice", quote(name)));
  }
  taken.push_back(name);
  return name;
}

// A client draws any other model by its gait or weapon, and a newer client may know more.
std::string read_model(TomlTable& table, std::string_view fallback,
                       const std::vector<std::string>& known, Rules& rules) {
  std::string model = read_words(table, "model", fallback);
  if (table.has("model") && std::ranges::count(known, model) == 0) {
    rules.warnings.push_back(
        fmt::format("the model {} is unknown for this kind, so a default is drawn; {}",
                    quote(model), suggest(model, known)));
  }
  return model;
}

EnemyKind read_enemy(TomlTable& table, std::vector<std::string>& names, Rules& rules) {
  static const std::vector<std::string> kWalkers{"soldier", "swarm", "runner"};
  static const std::vector<std::string> kVehicles{"tank", "flyer", "boss"};
  EnemyKind kind;
  kind.name = read_name(table, names);
  kind.gait = read_enum(table, "gait", {"foot", "vehicle", "flyer"}, kind.gait);
  kind.model = read_model(table, kind.name, kind.gait == Gait::foot ? kWalkers : kVehicles, rules);
  kind.hint = read_words(table, "hint");
  kind.boss = table.flag("boss", false);
  if (kind.boss && kind.gait == Gait::foot) table.reject("boss", "a boss is a vehicle or a flyer");
  kind.health = table.number("health", kHealthRange);
  kind.armour = table.number("armour", kDamage, kind.armour);
  kind.speed_mps = table.number("speed_mps", {0.1, kMaxSpeedMps});
  kind.bounty = table.integer("bounty", {0, kMaxBounty}, kind.bounty);
  kind.base_damage = table.number("base_damage", kDamage, kind.base_damage);
  kind.damage = table.number("damage", kDamage, kind.damage);
  kind.range_m = table.number("range_m", {0, kMaxRangeM}, kind.range_m);
  kind.reload_s = table.number("reload_s", kReloadS, kind.reload_s);
  kind.size = table.number("size", {0.5, 3}, kind.size);
  if (table.has("colour")) {
    const std::optional<std::int32_t> colour = parse_colour(table.text("colour"));
    if (!colour) table.reject("colour", R"(a colour is written like "#ff8800")");
    kind.colour = colour.value_or(kind.colour);
  }
  return kind;
}

// By kind. Kinds that split into each other in a circle all come out above the limit.
std::vector<std::uint32_t> count_descendants(const std::vector<EnemyKind>& enemies) {
  std::vector<std::uint32_t> descendants(enemies.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t kind = 0; kind < enemies.size(); ++kind) {
      std::uint32_t sum = 0;
      for (const auto [child, count] : enemies[kind].splits_into)
        sum = std::min(sum + (count * (1 + descendants[child])), kMaxDescendants + 1);
      grew = std::exchange(descendants[kind], sum) != sum || grew;
    }
  }
  return descendants;
}

void check_splitting(TomlTable& file, const std::vector<EnemyKind>& enemies) {
  const std::vector<std::uint32_t> descendants = count_descendants(enemies);
  for (std::size_t i = 0; i < enemies.size(); ++i) {
    const std::string name = quote(enemies[i].name);
    if (descendants[i] > kMaxDescendants) {
      file.reject("enemy", fmt::format("{} splits without end, or into more than {} in all", name,
                                       kMaxDescendants));
    }
    for (const WaveGroup& group : enemies[i].splits_into) {
      if (enemies[group.kind].gait == Gait::foot) continue;
      file.reject("enemy", fmt::format("{} splits into {}, which does not go on foot", name,
                                       quote(enemies[group.kind].name)));
    }
  }
}

// Returns its position.
template <class Kind, class Name>
std::size_t add_or_replace(std::vector<Kind>& kinds, Kind kind, Name name_of, TomlTable& table) {
  const auto same = std::ranges::find(kinds, std::invoke(name_of, kind), name_of);
  const std::size_t position = same - kinds.begin();
  if (position == kMaxKinds)
    table.reject("name", fmt::format("with those of kinds_from, there can be {}", kMaxKinds));
  kinds.resize(std::max(kinds.size(), position + 1));
  kinds[position] = std::move(kind);
  return position;
}

void read_enemies(TomlTable& file, Rules& rules) {
  std::vector<TomlTable> tables = file.tables("enemy", kMaxKinds);
  std::vector<std::string> names;
  std::vector<std::size_t> positions;
  positions.reserve(tables.size());
  for (TomlTable& table : tables) {
    positions.push_back(
        add_or_replace(rules.enemies, read_enemy(table, names, rules), &EnemyKind::name, table));
  }
  if (std::ranges::find(rules.enemies, Gait::foot, &EnemyKind::gait) == rules.enemies.end()) {
    file.lack("enemy", "the rules need at least one [[enemy]] that goes on foot");
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    TomlTable counts = tables[i].table("splits_into");
    rules.enemies[positions[i]].splits_into = read_counts(counts, rules.enemies, kMaxChildren);
  }
  check_splitting(file, rules.enemies);
}

void read_aura(TomlTable table, StructureKind& kind) {
  constexpr Range kFactor{1, 10};
  kind.aura_radius_m = table.number(
      "radius_m", {2, 32}, kind.has_aura() ? std::optional(kind.aura_radius_m) : std::nullopt);
  kind.aura = {table.number("damage", kFactor, kind.aura.damage),
               table.number("range", kFactor, kind.aura.range),
               table.number("rate", kFactor, kind.aura.rate)};
  if (kind.aura == Boost{}) table.lack({}, "an aura needs a damage, range or rate above 1");
}

// Reads the values that an upgrade may change. An upgrade inherits those that it omits.
void read_numbers(TomlTable& table, StructureKind& kind) {
  const auto needed = [&](std::string_view key, Range range, float& value) {
    value = table.number(key, range, kind.level > 0 ? std::optional(value) : std::nullopt);
  };
  kind.cost = table.integer("cost", kCreditsRange);
  needed("health", kHealthRange, kind.health);

  if (kind.weapon == Weapon::none) {
    refuse_keys(table, {"range_m", "targets"}, "a weapon");
  } else {
    needed("range_m", {1, kMaxRangeM}, kind.range_m);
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
  if (table.has("aura")) read_aura(table.table("aura"), kind);
}

void read_looks(TomlTable& table, StructureKind& kind, Rules& rules) {
  static const std::vector<std::string> kModels{"gun",   "cannon", "lance", "flak",
                                                "flame", "frost",  "wall",  "beacon"};
  kind.model = read_model(table, kind.level == 0 ? kind.name : kind.model, kModels, rules);
  kind.hint = read_words(table, "hint", kind.hint);
}

// An upgrade follows the one before it, or with `from`, the first that has that name.
void read_upgrades(TomlTable& structure, Family& family, Rules& rules) {
  std::vector<std::string> names{family.front().name};
  for (TomlTable& table : structure.tables("upgrade", kMaxUpgrades)) {
    std::size_t below = family.size() - 1;
    if (table.has("from")) {
      const std::string& from = names[table.choice("from", names)];
      below = std::ranges::find(family, from, &StructureKind::name) - family.begin();
    }
    StructureKind kind = family[below];
    kind.upgrades.clear();
    kind.paid_before = kind.worth();
    ++kind.level;
    if (table.has("name")) kind.name = read_name(table, names);
    read_looks(table, kind, rules);
    read_numbers(table, kind);
    if (family[below].upgrades.size() == kMaxBranches)
      table.reject("from", fmt::format("a level can have {} upgrades", kMaxBranches));
    family[below].upgrades.push_back(static_cast<KindId>(family.size()));
    family.push_back(std::move(kind));
  }
}

Family read_family(TomlTable& table, std::vector<std::string>& names, Rules& rules) {
  StructureKind kind;
  kind.name = read_name(table, names);
  read_looks(table, kind, rules);
  kind.height_m = table.number("height_m", {1, 10}, kind.height_m);
  kind.blocks_fire = table.flag("blocks_fire", false);
  kind.weapon =
      read_enum(table, "weapon", {"none", "gun", "cannon", "flame", "frost"}, kind.weapon);
  if (kind.shoots())
    kind.priority =
        read_enum(table, "priority", {"nearest", "first", "strongest", "weakest"}, kind.priority);
  read_numbers(table, kind);
  Family family{std::move(kind)};
  read_upgrades(table, family, rules);
  return family;
}

// The buildable kinds come first, and then each one's upgrades. Stored matches rely on this order.
std::vector<StructureKind> join_families(const std::vector<Family>& families) {
  std::vector<StructureKind> kinds(families.size());
  for (std::size_t first = 0; first < families.size(); ++first) {
    const std::size_t offset = kinds.size() - 1;
    for (StructureKind kind : families[first]) {
      for (KindId& upgrade : kind.upgrades) upgrade = static_cast<KindId>(upgrade + offset);
      if (kind.level > 0) kind.first_level = static_cast<KindId>(first);
      (kind.level > 0 ? kinds.emplace_back() : kinds[first]) = std::move(kind);
    }
  }
  return kinds;
}

std::vector<Family> split_into_families(const Rules& rules) {
  std::vector<Family> families;
  std::vector<KindId> positions;
  for (std::size_t id = 0; id < rules.structures.size(); ++id) {
    if (rules.structures[id].level == 0) families.emplace_back();
    Family& family = families[rules.built_as(static_cast<KindId>(id))];
    positions.push_back(static_cast<KindId>(family.size()));
    family.push_back(rules.structures[id]);
  }
  for (Family& family : families) {
    for (StructureKind& kind : family) {
      for (KindId& upgrade : kind.upgrades) upgrade = positions[upgrade];
    }
  }
  return families;
}

void read_structures(TomlTable& file, Rules& rules) {
  std::vector<Family> families = split_into_families(rules);
  std::vector<std::string> names;
  const auto name_of = [](const Family& family) { return family.front().name; };
  for (TomlTable& table : file.tables("structure", kMaxKinds))
    add_or_replace(families, read_family(table, names, rules), name_of, table);
  if (families.empty()) file.lack("structure", "the rules need at least one [[structure]]");
  rules.structures = join_families(families);
}

}  // namespace

void read_kinds(TomlTable& file, Rules& rules) {
  read_enemies(file, rules);
  read_structures(file, rules);
}

std::vector<WaveGroup> read_counts(TomlTable& counts, const std::vector<EnemyKind>& enemies,
                                   std::uint32_t most) {
  std::vector<WaveGroup> groups;
  for (std::size_t kind = 0; kind < enemies.size(); ++kind) {
    const auto count =
        counts.integer<std::uint32_t>(enemies[kind].name, {0, static_cast<double>(most)}, 0);
    if (count > 0) groups.push_back({static_cast<KindId>(kind), count});
  }
  return groups;
}

std::string read_words(TomlTable& table, std::string_view key, std::string_view fallback) {
  std::string words = table.text(key, fallback);
  if (words.size() > kMaxTextBytes || printable(words) != words) {
    table.reject(key, fmt::format("{} is one line of up to {} bytes", key, kMaxTextBytes));
  }
  return words;
}

void refuse_keys(TomlTable& table, std::initializer_list<std::string_view> keys,
                 std::string_view needed) {
  for (const std::string_view key : keys) {
    if (table.has(key)) table.lack(key, fmt::format("{} has no effect without {}", key, needed));
  }
}

}  // namespace redoubt::defense
