#include "server/pack/content_finder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "server/content/content.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::pack {
namespace {

namespace fs = std::filesystem;

template <class List>
std::vector<fs::path> list_or_warn(const fs::path& folder, const List& list) {
  if (content::is_missing(folder)) return {};
  const Result<std::vector<fs::path>> files = list(folder);
  if (!files) log::warn("skipped a folder: {}", files.error().message());
  return files.value_or(std::vector<fs::path>{});
}

}  // namespace

ContentFinder::ContentFinder(fs::path data_dir) : data_dir_(std::move(data_dir)) {}

Result<ContentFinder> ContentFinder::for_command(const std::string& data_dir,
                                                 const std::string& map) {
  std::error_code ignored;
  if (!data_dir.empty()) {
    if (fs::is_directory(data_dir, ignored)) return ContentFinder(data_dir);
    return fail("--data-dir", "there is no folder " + quote(data_dir));
  }
  const fs::path folder = fs::absolute(map, ignored).lexically_normal().parent_path();
  const bool is_implied = content::is_path(map) && folder.filename() == content::kMapsFolder;
  return ContentFinder(is_implied ? folder.parent_path() : fs::path());
}

Result<std::string> ContentFinder::find_map(const game::GameType& game,
                                            const std::string& name_or_path) {
  if (name_or_path.find_first_of("/\\") != std::string::npos) return name_or_path;
  std::vector<std::string> bundled = content::bundled_maps();
  for (std::string& name : content::names_of(game.own_maps())) bundled.push_back(std::move(name));
  return find(entries_in(content::kMapsFolder, bundled), name_or_path, "map");
}

Result<std::string> ContentFinder::find_rules(const game::GameType& game,
                                              const std::string& name_or_path) {
  if (name_or_path.find_first_of("/\\") != std::string::npos) return name_or_path;
  return find(rules_entries(game), name_or_path, "rules");
}

Result<std::string> ContentFinder::rules_of(const terrain::Map& map, const game::GameType& game,
                                            const game::Registry& games) {
  if (map.rules.empty()) return "";
  std::vector<std::string> known;
  bool is_for_another_game = false;
  for (const game::GameType* each : games.all()) {
    for (const Entry& entry : rules_entries(*each)) {
      known.push_back(entry.name);
      if (lower_case(entry.name) != lower_case(map.rules)) continue;
      if (each == &game) return map.rules;
      is_for_another_game = true;
    }
  }
  if (is_for_another_game) return "";
  if (has_folder()) {
    return fail(map.source, "it names the unknown rules " + quote(map.rules),
                suggest(map.rules, known));
  }
  return fail(map.source, fmt::format("its rules {} are not bundled", quote(map.rules)),
              "give the folder that holds them with --data-dir, or " + suggest(map.rules, known));
}

std::string ContentFinder::relabel(std::string text) const {
  for (const ExtractedPack& pack : std::views::values(extracted_)) {
    text = pack.relabel(std::move(text));
  }
  return text;
}

Error ContentFinder::relabel(Error error) const {
  for (const ExtractedPack& pack : std::views::values(extracted_)) error = pack.relabel(error);
  return error;
}

ContentFinder::Entries ContentFinder::entries_in(const fs::path& folder,
                                                 const std::vector<std::string>& bundled) {
  Entries entries;
  if (has_folder()) {
    const auto kind =
        folder == content::kMapsFolder ? content::FileKind::map : content::FileKind::rules;
    const auto list = [kind](const fs::path& in) { return content::list_folder(in, kind); };
    for (const fs::path& file : list_or_warn(data_dir_ / folder, list)) {
      entries.push_back({offered_name(file), file.string()});
    }
    for (const Entry& entry : packed_entries()) {
      if (fs::path(entry.file).parent_path() == folder) entries.push_back(entry);
    }
  }
  for (const std::string& name : bundled) entries.push_back({name});
  return entries;
}

ContentFinder::Entries ContentFinder::rules_entries(const game::GameType& game) {
  return entries_in(content::rules_folder(game.name()), game.bundled_rules());
}

const ContentFinder::Entries& ContentFinder::packed_entries() {
  if (packed_) return *packed_;
  Entries& entries = packed_.emplace();
  for (const fs::path& path : list_or_warn(data_dir_ / kModesFolder, list_packs)) {
    const Result<ModePack> pack = read_pack(path);
    if (!pack) {
      log::warn("skipped a pack: {}", pack.error().message());
      continue;
    }
    entries.push_back({offered_name(pack->rules), pack->rules, path.string()});
    for (const std::string& map : pack->maps) {
      entries.push_back({offered_name(map), map, path.string()});
    }
  }
  return entries;
}

Result<std::string> ContentFinder::find(const Entries& entries, const std::string& name_or_path,
                                        std::string_view what) {
  auto found = std::ranges::find(entries, name_or_path, &Entry::name);
  if (found == entries.end()) {
    found = std::ranges::find(entries, lower_case(name_or_path),
                              [](const Entry& entry) { return lower_case(entry.name); });
  }
  if (found == entries.end()) {
    if (content::is_path(name_or_path)) return name_or_path;
    std::set<std::string> names;
    for (const Entry& entry : entries) names.insert(entry.name);
    return fail({}, fmt::format("unknown {} {}", what, quote(name_or_path)),
                fmt::format("choose from {}, or give a file's path", fmt::join(names, ", ")));
  }
  if (found->pack.empty()) return found->file.empty() ? found->name : found->file;
  if (!extracted_.contains(found->pack)) {
    Result<ExtractedPack> extracted = read_pack(found->pack).and_then([&](const ModePack& pack) {
      return ExtractedPack::extract(pack, found->pack);
    });
    if (!extracted) return fail(extracted.error());
    extracted_.emplace(found->pack, std::move(*extracted));
  }
  return extracted_.at(found->pack).path_of(found->file);
}

}  // namespace redoubt::pack
