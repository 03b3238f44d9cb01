#include "server/pack/extracted_pack.hpp"

#include <utility>
#include <vector>

#include "server/content/content.hpp"
#include "server/terrain/map_file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::pack {
namespace {

namespace fs = std::filesystem;

// The first file names the others.
Result<> check_are_packed(const ModePack& pack, const fs::path& folder,
                          const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    const fs::path within = file.lexically_normal().lexically_relative(folder.lexically_normal());
    if (pack.files.contains(within.generic_string())) continue;
    return fail(files.front().string(),
                "it names " + quote(file.filename().string()) + ", which is not in the pack",
                "name each file by its path from the folder of the file that names it");
  }
  return {};
}

}  // namespace

Result<> write_files(const ModePack& pack, const fs::path& folder) {
  std::vector<std::string> wanted;
  for (const auto& [path, bytes] : pack.files) {
    if (content::is_missing(folder / path)) {
      wanted.push_back(path);
    } else if (read_file(folder / path, kMaxContentBytes).value_or("") != bytes) {
      return fail((folder / path).string(), "another file of this name is there",
                  "move it, or choose another folder");
    }
  }
  for (const std::string& path : wanted) {
    const fs::path parent = (folder / path).parent_path();
    std::error_code error;
    fs::create_directories(parent, error);
    if (error) return fail(parent.string(), "cannot make the folder: " + error.message());
    if (Result<> written = write_file(folder / path, pack.files.at(path)); !written) return written;
  }
  return {};
}

Result<ExtractedPack> ExtractedPack::extract(const ModePack& pack, std::string place) {
  auto temporary = platform::TemporaryFolder::make("redoubt-pack");
  if (!temporary) return fail(place, temporary.error().cause, temporary.error().remedy);
  ExtractedPack extracted(std::move(*temporary), std::move(place));
  const fs::path& folder = extracted.folder_->path();
  Result<> done = write_files(pack, folder).and_then([&] {
    return check_are_packed(pack, folder, content::files_of_rules(folder / pack.rules));
  });
  for (std::size_t i = 0; done && i < pack.maps.size(); ++i) {
    done = check_are_packed(pack, folder, terrain::files_of_map(folder / pack.maps[i]));
  }
  if (!done) return fail(extracted.relabel(done.error()));
  return extracted;
}

std::string ExtractedPack::path_of(const std::string& file) const {
  return (folder_->path() / file).string();
}

std::string ExtractedPack::relabel(std::string text) const {
  const std::string folder = folder_->path().string();
  for (std::size_t at = 0; (at = text.find(folder, at)) != std::string::npos; at += place_.size()) {
    text.replace(at, folder.size(), place_);
  }
  return text;
}

Error ExtractedPack::relabel(const Error& error) const {
  return {relabel(error.place), relabel(error.cause), relabel(error.remedy)};
}

}  // namespace redoubt::pack
