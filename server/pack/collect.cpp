#include "server/pack/collect.hpp"

#include "server/content/content.hpp"
#include "server/terrain/map_file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::pack {
namespace {

namespace fs = std::filesystem;

bool leads_out(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

// Empty if it cannot be told.
fs::path without_links(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

// The first file names the others. Returns its path in the pack.
Result<std::string> add_files(ModePack& pack, const std::vector<fs::path>& files,
                              const fs::path& into) {
  const fs::path& first = files.front();
  const fs::path folder = fs::absolute(first).lexically_normal().parent_path();
  const fs::path real_folder = without_links(fs::absolute(first).parent_path());
  for (const fs::path& file : files) {
    const fs::path within = fs::absolute(file).lexically_normal().lexically_relative(folder);
    if (leads_out(within)) {
      return fail(first.string(), "it names " + quote(file.string()) + ", outside its own folder",
                  "move that file into the folder, or below");
    }
    if (leads_out(without_links(file).lexically_relative(real_folder))) {
      return fail(file.string(), "a symbolic link leads out of " + quote(folder.string()),
                  "if the file is meant to be shared, put a copy in place of the link");
    }
    const Result<std::string> bytes = read_file(file, kMaxContentBytes);
    if (!bytes) return fail(bytes.error());
    const std::string path = (into / within).generic_string();
    if (pack.files.try_emplace(path, *bytes).first->second != *bytes) {
      return fail(file.string(), "another file is packed as " + quote(path), "rename one");
    }
    if (const Result<> fits = check_size(pack); !fits) return fail(fits.error());
  }
  return (into / first.filename()).generic_string();
}

}  // namespace

Result<ModePack> collect(std::string_view game, const fs::path& rules,
                         const std::vector<fs::path>& maps) {
  ModePack pack{std::string(game)};
  const Result<std::string> packed_rules =
      add_files(pack, content::files_of_rules(rules), content::rules_folder(game));
  if (!packed_rules) return fail(packed_rules.error());
  pack.rules = *packed_rules;
  Result<> fits = check_layout(pack);
  for (std::size_t i = 0; fits && i < maps.size(); ++i) {
    fits = add_files(pack, terrain::files_of_map(maps[i]), content::kMapsFolder)
               .and_then([&](const std::string& map) {
                 pack.maps.push_back(map);
                 return check_layout(pack);
               });
  }
  return fits.map([&] { return std::move(pack); });
}

}  // namespace redoubt::pack
