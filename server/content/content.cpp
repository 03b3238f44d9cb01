#include "server/content/content.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "server/terrain/map_file.hpp"
#include "shared/core/embedded.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::content {

// Defined by redoubt_embed() in CMakeLists.txt.
EmbeddedFiles map_files();
EmbeddedFiles rules_files();

namespace {

std::string name_of(const std::filesystem::path& path) { return printable(path.stem().string()); }

std::vector<std::string> names_of(EmbeddedFiles files) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : files) names.push_back(name_of(file.path));
  std::ranges::sort(names);
  return names;
}

bool is_path(std::string_view word) { return word.find_first_of("./\\") != std::string_view::npos; }

Result<std::string_view> find_bundled(EmbeddedFiles files, std::string_view name,
                                      std::string_view what) {
  if (const auto text = find_embedded(files, lower_case(name) + ".toml")) return *text;
  return fail(
      {}, fmt::format("unknown {} {}", what, quote(name)),
      fmt::format("choose from {}, or give a file's path", fmt::join(names_of(files), ", ")));
}

Result<defense::RulesText> read_rules(std::string_view name_or_path) {
  if (is_path(name_or_path)) {
    return read_file(name_or_path, kMaxTomlBytes).map([&](std::string text) {
      return defense::RulesText{name_of(name_or_path), std::move(text)};
    });
  }
  return find_bundled(rules_files(), name_or_path, "rules").map([&](std::string_view text) {
    return defense::RulesText{lower_case(name_or_path), std::string(text)};
  });
}

// Adds each text that it reads to `texts`.
Result<defense::Rules> load_rules(std::string_view name_or_path, std::vector<defense::RulesText>& texts) {
  const Result<defense::RulesText> read = read_rules(name_or_path);
  if (!read) return fail(read.error());
  texts.push_back(*read);
  const auto find_lender = [&](std::string_view name) -> std::optional<defense::Rules> {
    if (is_path(name)) return std::nullopt;
    Result<defense::Rules> rules = load_rules(name, texts);
    return rules ? std::optional(std::move(*rules)) : std::nullopt;
  };
  const std::string_view source = is_path(name_or_path) ? name_or_path : read->name;
  return defense::parse_rules(read->text, read->name, source, find_lender);
}

}  // namespace

std::vector<std::string> bundled_maps() { return names_of(map_files()); }
std::vector<std::string> bundled_rules() { return names_of(rules_files()); }

Result<terrain::Map> load_map(std::string_view name_or_path) {
  if (is_path(name_or_path)) return terrain::load_map(name_or_path);
  const Result<std::string_view> text = find_bundled(map_files(), name_or_path, "map");
  if (!text) return fail(text.error());
  const std::string name = lower_case(name_or_path);
  return terrain::parse_map(*text, name, name, {});
}

Result<defense::Rules> load_rules(std::string_view name_or_path) {
  std::vector<defense::RulesText> texts;
  return load_rules(name_or_path, texts);
}

Result<std::vector<defense::RulesText>> load_rules_texts(std::string_view name_or_path) {
  std::vector<defense::RulesText> texts;
  return load_rules(name_or_path, texts).map([&](const defense::Rules&) { return std::move(texts); });
}

}  // namespace redoubt::content
