#include "server/content/content.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "server/terrain/map_file.hpp"
#include "shared/core/embedded.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::content {

// Defined by redoubt_embed() in CMakeLists.txt.
EmbeddedFiles map_files();

namespace {

std::string name_of(const std::filesystem::path& path) { return printable(path.stem().string()); }

Result<std::string_view> find_bundled(EmbeddedFiles files, std::string_view name,
                                      std::string_view what) {
  if (const auto text = find_embedded(files, lower_case(name) + ".toml")) return *text;
  return fail(
      {}, fmt::format("unknown {} {}", what, quote(name)),
      fmt::format("choose from {}, or give a file's path", fmt::join(names_of(files), ", ")));
}

}  // namespace

bool is_path(std::string_view word) { return word.find_first_of("./\\") != std::string_view::npos; }

std::vector<std::string> names_of(EmbeddedFiles files) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : files) names.push_back(name_of(file.path));
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> bundled_maps() { return names_of(map_files()); }

std::string default_map(EmbeddedFiles own) {
  return own.empty() ? std::string(kDefaultMap) : name_of(own.front().path);
}

Result<terrain::Map> load_map(std::string_view name_or_path, EmbeddedFiles own) {
  if (is_path(name_or_path)) return terrain::load_map(name_or_path);
  std::vector<EmbeddedFile> files(own.begin(), own.end());
  std::ranges::copy(map_files(), std::back_inserter(files));
  const Result<std::string_view> text = find_bundled(files, name_or_path, "map");
  if (!text) return fail(text.error());
  const std::string name = lower_case(name_or_path);
  return terrain::parse_map(*text, name, name, {});
}

Result<game::RulesText> read_rules(EmbeddedFiles bundled, std::string_view name_or_path) {
  if (is_path(name_or_path)) {
    return read_file(name_or_path, kMaxTomlBytes).map([&](std::string text) {
      return game::RulesText{name_of(name_or_path), std::move(text)};
    });
  }
  return find_bundled(bundled, name_or_path, "rules").map([&](std::string_view text) {
    return game::RulesText{lower_case(name_or_path), std::string(text)};
  });
}

}  // namespace redoubt::content
