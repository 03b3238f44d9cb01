#include "server/store/match_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "server/store/compression.hpp"
#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

namespace fs = std::filesystem;

constexpr Format kOriginFormat{"match origin", "RDOR", 1};
constexpr Format kMapFormat{"stored map", "RDMP", 1};
constexpr Format kCheckpointFormat{"checkpoint", "RDCK", 1};

Bytes file_of(const Format& format, ByteView record) {
  Bytes file = file_header(format);
  append_record(file, record);
  return file;
}

Result<std::vector<Bytes>> read_records(const fs::path& path, const Format& format,
                                        std::size_t count) {
  std::ifstream stream(path, std::ios::binary);
  const Result<std::uint32_t> version = read_file_header(stream, format, path.string());
  if (!version) return fail(version.error());
  RecordReader reader(stream);
  std::vector<Bytes> records(count);
  for (Bytes& record : records) {
    std::optional<Bytes> next = reader.next();
    if (!next) return fail(path.string(), "the file is damaged or cut short");
    record = std::move(*next);
  }
  return records;
}

std::vector<fs::path> list(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator next(folder, error), end; !error && next != end;
       next.increment(error)) {
    paths.push_back(next->path());
  }
  return paths;
}

std::vector<Tick> ticks_of(const fs::path& folder, std::string_view extension) {
  std::vector<Tick> ticks;
  for (const fs::path& path : list(folder)) {
    const std::optional<std::int64_t> tick = parse_integer(path.stem().string());
    if (path.extension() == extension && tick && std::in_range<Tick>(*tick)) {
      ticks.push_back(static_cast<Tick>(*tick));
    }
  }
  std::ranges::sort(ticks);
  return ticks;
}

Result<> make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return fail(path.string(), "cannot make the folder: " + error.message());
  return {};
}

}  // namespace

MatchFolder::MatchFolder(Path data_dir, std::string match_id)
    : data_dir_(std::move(data_dir)),
      match_id_(std::move(match_id)),
      path_(data_dir_ / "matches" / match_id_) {}

std::vector<MatchFolder> MatchFolder::all_in(const Path& data_dir) {
  std::vector<MatchFolder> folders;
  for (const Path& path : list(data_dir / "matches")) {
    const std::string name = path.filename().string();
    std::error_code ignored;
    if (is_match_id(name) && fs::is_directory(path, ignored)) folders.emplace_back(data_dir, name);
  }
  return folders;
}

fs::path MatchFolder::journal_path(Tick start) const {
  return path_ / fmt::format("{:010}.journal", start);
}
fs::path MatchFolder::checkpoint_path(Tick tick) const {
  return path_ / fmt::format("{:010}.checkpoint", tick);
}
fs::path MatchFolder::map_path(std::uint64_t digest) const {
  return data_dir_ / "matches" / fmt::format("{:016x}.terrain", digest);
}

std::vector<Tick> MatchFolder::journals() const { return ticks_of(path_, ".journal"); }
std::vector<Tick> MatchFolder::checkpoints() const { return ticks_of(path_, ".checkpoint"); }

std::uintmax_t MatchFolder::bytes() const {
  std::uintmax_t total = 0;
  for (const Path& path : list(path_)) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (!error) total += size;
  }
  return total;
}

Result<std::unique_ptr<platform::AppendFile>> MatchFolder::create(const Origin& origin,
                                                                  const PackedMap& map) const {
  Result<> ready = make_folder(path_);
  std::error_code ignored;
  if (ready && !fs::exists(map_path(map.digest), ignored)) {
    ready = platform::replace_file(map_path(map.digest), file_of(kMapFormat, map.bytes));
  }
  auto file = ready.and_then([&] { return platform::AppendFile::open(path_ / "origin"); });
  if (file) ready = (*file)->append(file_of(kOriginFormat, pack_origin(origin)));
  if (!ready) return fail(ready.error());
  return file;
}

Result<Origin> MatchFolder::read_origin() const {
  const Path path = path_ / "origin";
  Result<Origin> origin = read_records(path, kOriginFormat, 1).and_then([&](const auto& all) {
    return unpack_origin(all.front(), path.string());
  });
  if (!origin || origin->match_id == match_id_) return origin;
  return fail(path.string(), "this is the origin of match " + origin->match_id,
              "give the folder that name");
}

Result<PackedMap> MatchFolder::read_map(std::uint64_t digest) const {
  return read_records(map_path(digest), kMapFormat, 1).map([&](std::vector<Bytes> records) {
    return PackedMap{std::move(records.front()), digest};
  });
}

Result<> MatchFolder::write_checkpoint(const Save& save) const {
  const Tick tick = save.head.tick;
  Bytes file = file_header(kCheckpointFormat);
  append_entry(file, save.head);
  const std::vector<std::byte> game = game::encode(save.game);
  append_record(file, compress({reinterpret_cast<const std::uint8_t*>(game.data()), game.size()}));
  if (Result<> saved = platform::replace_file(checkpoint_path(tick), file); !saved) return saved;

  std::vector<Tick> older = checkpoints();
  std::erase_if(older, [&](Tick other) { return other >= tick; });
  if (older.empty()) return {};
  std::error_code ignored;
  for (const Tick start : journals()) {
    if (start < older.back()) fs::remove(journal_path(start), ignored);
  }
  older.pop_back();
  for (const Tick other : older) fs::remove(checkpoint_path(other), ignored);
  return {};
}

Result<Save> MatchFolder::read_checkpoint(Tick tick) const {
  const std::string place = checkpoint_path(tick).string();
  const Result<std::vector<Bytes>> records = read_records(place, kCheckpointFormat, 2);
  if (!records) return fail(records.error());
  std::optional<Entry> head = unpack_entry(records->front());
  const std::optional<Bytes> plain = decompress(records->back(), kMaxRecordBytes);
  if (!head || !plain) return fail(place, "the file is damaged");
  Result<game::Checkpoint> game = game::decode_checkpoint(std::as_bytes(std::span(*plain)));
  if (!game) return fail(place, game.error().cause, game.error().remedy);
  if (game->state.progress.tick != tick) return fail(place, "it is of another tick than its name");
  return Save{std::move(*head), std::move(*game)};
}

// One byte for each. With a full disk they go uncounted, which is better than not recovering.
std::uintmax_t MatchFolder::begin_attempt() const {
  const Path path = path_ / "attempts";
  std::error_code error;
  const std::uintmax_t earlier = fs::file_size(path, error);
  std::ofstream(path, std::ios::app) << '|';
  return error ? 0 : earlier;
}

void MatchFolder::end_attempt() const {
  std::error_code ignored;
  fs::remove(path_ / "attempts", ignored);
}

Result<fs::path> MatchFolder::set_aside(const std::vector<Path>& files) const {
  const Path shelf = data_dir_ / "set-aside";
  Path target = shelf / match_id_;
  std::error_code error;
  for (int n = 2; fs::exists(target, error); ++n) {
    target = shelf / fmt::format("{}-{}", match_id_, n);
  }
  error.clear();
  if (const Result<> made = make_folder(files.empty() ? shelf : target); !made) {
    if (files.empty()) return fail(made.error());
    // On a full disk a new name may be all that there is room for.
    for (const Path& file : files) {
      if (!error) fs::rename(file, Path(file) += ".unusable", error);
    }
    return error ? Result<Path>(fail(made.error())) : path_;
  }
  if (files.empty()) fs::rename(path_, target, error);
  for (const Path& file : files) {
    if (!error) fs::rename(file, target / file.filename(), error);
  }
  if (error) return fail(target.string(), "cannot move files here: " + error.message());
  return target;
}

// It is renamed first, so that a crash half-way leaves nothing that looks like a match.
void MatchFolder::remove() const {
  const Path doomed = data_dir_ / "matches" / "ended.part";
  std::error_code error;
  fs::remove_all(doomed, error);
  fs::rename(path_, doomed, error);
  fs::remove_all(error ? path_ : doomed, error);
}

}  // namespace redoubt::store
