#include <fmt/format.h>

#include <algorithm>

#include "server/content/content.hpp"
#include "server/games/rally/rules.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::rally {

// Defined by redoubt_embed() in CMakeLists.txt.
EmbeddedFiles rules_files();

namespace {

constexpr int kNewestVersion = 1;
constexpr std::size_t kMaxDescriptionBytes = 200;
constexpr std::size_t kMaxStrengths = 64;

std::string read_description(TomlTable& file) {
  std::string text = file.text("description", "");
  if (text.size() > kMaxDescriptionBytes || printable(text) != text) {
    file.reject("description",
                fmt::format("a description is one line of up to {} bytes", kMaxDescriptionBytes));
  }
  return text;
}

std::vector<Strength> read_strengths(TomlTable& file) {
  const std::vector<std::string> names = file.texts("ai");
  if (names.size() > kMaxStrengths) {
    file.reject("ai", fmt::format("ai lists at most {} strengths", kMaxStrengths));
    return {};
  }
  std::vector<Strength> strengths;
  for (const std::string& name : names) {
    const Result<Strength> strength = parse_strength(name);
    if (!strength) file.reject("ai", strength.error().cause, strength.error().remedy);
    strengths.push_back(strength.value_or(Strength::weak));
  }
  return strengths;
}

}  // namespace

std::vector<std::string> bundled_rules() { return content::names_of(rules_files()); }

Result<game::RulesText> read_rules(std::string_view name_or_path) {
  return content::read_rules(rules_files(), name_or_path);
}

Result<Rules> parse_rules(const game::RulesText& text, std::string_view source) {
  Result<TomlTable> file = TomlTable::parse(text.text, source);
  if (!file) return fail(file.error());
  file->version(kNewestVersion);
  Rules rules{text.name, read_description(*file)};
  const auto read_count = [&](std::string_view key, Range range, std::uint32_t& count) {
    count = file->integer<std::uint32_t>(key, range, count);
  };
  rules.teams = file->flag("teams", rules.teams);
  read_count("score_to_win", {0, 1e6}, rules.score_to_win);
  rules.duration_s = file->number("duration_s", {5, 86'400}, rules.duration_s);
  read_count("cars", {0, kMaxCars}, rules.cars);
  read_count("flags", {1, kMaxCars}, rules.flags);
  rules.flag_respawn_s = file->number("flag_respawn_s", {0, 600}, rules.flag_respawn_s);
  read_count("crates", {0, kMaxCars}, rules.crates);
  rules.ai = read_strengths(*file);
  TomlTable car = file->table("car");
  rules.tuning.top_speed_mps = car.number("top_speed_mps", {10, 40}, rules.tuning.top_speed_mps);
  rules.tuning.grip = car.number("grip", {0.8, 2.5}, rules.tuning.grip);
  return file->finish().map([&] { return rules; });
}

Result<Rules> load_rules(std::string_view name_or_path) {
  return read_rules(name_or_path).and_then([&](const game::RulesText& text) {
    return parse_rules(text, name_or_path);
  });
}

Result<Strength> parse_strength(std::string_view name) {
  const auto* found = std::ranges::find(kStrengthNames, lower_case(trim(name)));
  if (found != kStrengthNames.end()) return static_cast<Strength>(found - kStrengthNames.begin());
  return fail("", quote(name) + " is not a strength", "choose from weak, average and strong");
}

}  // namespace redoubt::rally
