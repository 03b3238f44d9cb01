#include "server/pack/mode_pack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <utility>

#include "protocol/mode_pack_generated.h"
#include "server/content/content.hpp"
#include "server/store/compression.hpp"
#include "shared/core/text.hpp"

namespace redoubt::pack {
namespace {

namespace fs = std::filesystem;

constexpr store::Format kPackFormat{"mode pack", "RDMO", 1};

store::ByteView view_of(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

// On Windows these names open a device, in any folder and with any extension.
bool is_device(std::string_view name) {
  constexpr std::array<std::string_view, 6> kDevices{"con", "prn",    "aux",
                                                     "nul", "conin$", "conout$"};
  const std::string stem = lower_case(trim(name.substr(0, name.find('.'))));
  const bool is_port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                       stem.back() >= '0' && stem.back() <= '9';
  return is_port || std::ranges::count(kDevices, stem) > 0;
}

bool is_portable(const std::string& path) {
  if (path.size() > kMaxPathBytes || printable(path) != path) return false;
  if (path.find_first_of(R"(\:*?"<>|)") != std::string::npos) return false;
  return std::ranges::none_of(std::views::split(path, '/'), [](const auto& part) {
    const std::string name(part.begin(), part.end());
    return name.empty() || name.starts_with('.') || name.ends_with('.') || name.ends_with(' ') ||
           is_device(name);
  });
}

Result<> check_paths(const ModePack& pack) {
  std::set<std::string> seen;
  for (const std::string& path : std::views::keys(pack.files)) {
    if (!is_portable(path) || !(path.starts_with("maps/") || path.starts_with("rules/"))) {
      return fail({}, "a pack cannot hold the path " + quote(path),
                  fmt::format("use a name of up to {} bytes that every system allows, and that "
                              "does not start with a dot",
                              kMaxPathBytes));
    }
    if (!seen.insert(lower_case(path)).second) {
      return fail({}, quote(path) + " differs from another file only in letter case", "rename one");
    }
  }
  return {};
}

tl::unexpected<Error> too_large() {
  return fail({}, fmt::format("a pack holds at most {} maps, {} files and {} MiB", kMaxMaps,
                              kMaxFiles, kMaxContentBytes / kMebibyte));
}

// Many entries can point at the same bytes, so sizes are added up before anything is copied.
Result<ModePack> from_table(const stored::ModePack& table) {
  if (table.maps()->size() > kMaxMaps || table.files()->size() > kMaxFiles) return too_large();
  std::uint64_t bytes = 0;
  for (const flatbuffers::String* map : *table.maps()) bytes += map->size();
  for (const stored::PackedFile* file : *table.files()) {
    bytes += std::uint64_t{file->path()->size()} + file->bytes()->size();
  }
  if (bytes > kMaxPackBytes) return too_large();

  ModePack pack{table.game()->str(), table.rules()->str()};
  for (const flatbuffers::String* map : *table.maps()) pack.maps.push_back(map->str());
  for (const stored::PackedFile* file : *table.files()) {
    pack.files[file->path()->str()].assign(reinterpret_cast<const char*>(file->bytes()->data()),
                                           file->bytes()->size());
  }
  return check_layout(pack).map([&] { return std::move(pack); });
}

}  // namespace

Result<> check_size(const ModePack& pack) {
  std::size_t bytes = 0;
  for (const std::string& file : std::views::values(pack.files)) bytes += file.size();
  if (pack.maps.size() > kMaxMaps || pack.files.size() > kMaxFiles || bytes > kMaxContentBytes) {
    return too_large();
  }
  return {};
}

Result<> check_layout(const ModePack& pack) {
  if (Result<> fits = check_size(pack); !fits) return fits;
  if (Result<> portable = check_paths(pack); !portable) return portable;
  const auto is_file_in = [&](const std::string& path, const fs::path& folder) {
    return pack.files.contains(path) && fs::path(path).parent_path() == folder;
  };
  if (!is_portable(pack.game) || !is_file_in(pack.rules, content::rules_folder(pack.game))) {
    return fail({}, "the pack lacks its rules " + quote(pack.rules));
  }
  std::set<std::string> names;
  for (const std::string& map : pack.maps) {
    if (!is_file_in(map, content::kMapsFolder)) {
      return fail({}, "the pack lacks its map " + quote(map));
    }
    if (!names.insert(lower_case(offered_name(map))).second) {
      return fail({}, "two maps are named " + quote(offered_name(map)), "rename one");
    }
  }
  return {};
}

std::string encode(const ModePack& pack) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<stored::PackedFile>> files;
  for (const auto& [path, bytes] : pack.files) {
    const auto name = builder.CreateString(path);
    const auto data = builder.CreateVector(view_of(bytes).data(), bytes.size());
    files.push_back(stored::CreatePackedFile(builder, name, data));
  }
  const auto maps = builder.CreateVectorOfStrings(pack.maps);
  const auto game = builder.CreateString(pack.game);
  const auto rules = builder.CreateString(pack.rules);
  const auto list = builder.CreateVector(files);
  const auto root = stored::CreateModePack(builder, game, rules, maps, list);
  store::Bytes file = store::file_header(kPackFormat);
  store::append_record(file, store::compress(store::finish(builder, root)));
  return {file.begin(), file.end()};
}

Result<ModePack> decode(std::string_view bytes, const std::string& place) {
  const Result<std::uint32_t> version = store::read_file_header(view_of(bytes), kPackFormat, place);
  if (!version) return fail(version.error());
  const store::RecordScan scan = store::scan_records(view_of(bytes));
  if (scan.damaged_at || scan.records.size() != 1 || scan.records[0].end != bytes.size()) {
    return fail(place, "the pack is damaged or cut off", "copy it again");
  }
  const std::optional<store::Bytes> plain =
      store::decompress(scan.records[0].payload, kMaxPackBytes);
  const auto* table = plain ? store::verified<stored::ModePack>(*plain) : nullptr;
  if (table == nullptr) {
    return fail(place, fmt::format("the pack is malformed, or holds more than {} MiB",
                                   kMaxContentBytes / kMebibyte));
  }
  return from_table(*table).map_error([&](Error error) {
    error.place = place;
    return error;
  });
}

Result<ModePack> read_pack(const fs::path& path) {
  return read_file(path, kMaxPackBytes).and_then([&](const std::string& bytes) {
    return decode(bytes, path.string());
  });
}

std::string offered_name(const fs::path& path) { return printable(path.stem().string()); }

Result<std::vector<fs::path>> list_packs(const fs::path& folder) {
  const Result<std::vector<fs::path>> files = content::files_in(folder);
  if (!files) return fail(files.error());
  std::map<std::string, fs::path> by_name;
  for (const fs::path& path : *files) {
    if (lower_case(path.extension().string()) != kExtension) continue;
    by_name.emplace(lower_case(offered_name(path)), path);
  }
  if (by_name.size() > kMaxPacks) {
    return fail(folder.string(), fmt::format("the folder has {} mode packs, and the limit is {}",
                                             by_name.size(), kMaxPacks));
  }
  const auto paths = std::views::values(by_name);
  return std::vector<fs::path>(paths.begin(), paths.end());
}

}  // namespace redoubt::pack
