#include "server/replay/copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include "server/replay/folder_store.hpp"
#include "shared/core/text.hpp"

namespace redoubt::replay {
namespace {

constexpr std::uint64_t kCopyBytes = std::uint64_t{1} << 20U;
// Every record has a checksum, so this much tells two replays apart.
constexpr std::uint64_t kComparedBytes = 4096;
// It is below that of every server.
constexpr Fence kImportFence{};

Result<store::Bytes> bytes_between(std::istream& stream, std::uint64_t from, std::uint64_t to) {
  store::Bytes bytes(to - from);
  stream.clear();
  stream.seekg(static_cast<std::streamoff>(from));
  if (stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) return bytes;
  return fail("", fmt::format("cannot read it from byte {}", from));
}

// Whether the two have the same bytes just before `end`.
StoreResult<bool> agree_before(std::uint64_t end, std::istream& file, StoredReplay& stored) {
  const std::uint64_t from = end - std::min(end, kComparedBytes);
  return stored.with_stream([&](std::istream& stream) {
    return bytes_between(stream, from, end).and_then([&](const store::Bytes& theirs) {
      return bytes_between(file, from, end).map([&](const auto& ours) { return ours == theirs; });
    });
  });
}

// How much of the file's first `end` bytes need not be copied.
StoreResult<std::uint64_t> bytes_in_store(PostgresStore& store, const std::string& id,
                                          std::istream& file, const store::Origin& origin,
                                          std::uint64_t end) {
  const StoreResult<std::unique_ptr<StoredReplay>> stored = store.read(id);
  if (!stored && stored.error().kind == StoreError::Kind::missing) return 0;
  if (!stored) return tl::unexpected(stored.error());
  const StoreResult<store::Origin> theirs = (*stored)->with_stream([](std::istream& stream) {
    return ReplayReader::open(stream, "").map([](const auto& reader) { return reader.origin(); });
  });
  if (!theirs) return tl::unexpected(theirs.error());
  if (*theirs != origin) {
    return store_error(StoreError::Kind::failed, {"", "the cluster has another replay of this id"});
  }
  const std::uint64_t held = (*stored)->facts().bytes;
  if (held >= end) return end;
  // If they differ, the match has gone on in the cluster, from an earlier checkpoint.
  return agree_before(held, file, **stored).map([&](bool agree) { return agree ? held : end; });
}

StoreResult<> copy_rest(PostgresStore& store, ReplayWrite write, std::istream& file,
                        const ReplayIndex& index) {
  StoreResult<> copied = store.claim(write.id(), write.fence);
  for (; copied && write.position < index.end; write.position = write.end()) {
    Result<store::Bytes> bytes =
        bytes_between(file, write.position, std::min(index.end, write.position + kCopyBytes));
    if (!bytes) return store_error(StoreError::Kind::failed, bytes.error());
    write.bytes = std::move(*bytes);
    write.reels = index.reels;
    std::erase_if(write.reels, [&](const Reel& reel) {
      return reel.offset < write.position || reel.offset >= write.end();
    });
    copied = store.append(std::array{&std::as_const(write)}).front();
  }
  return copied;
}

// Fails if the whole file is skipped. The error has no place unless the store is unavailable.
StoreResult<> copy_replay(const std::filesystem::path& path, const ReplayFile& listed,
                          PostgresStore& store, CopiedReplays& report) {
  std::ifstream file(path, std::ios::binary);
  Result<ReplayReader> reader = ReplayReader::open(file, "");
  const Result<ReplayIndex> index =
      reader.and_then([](ReplayReader& read) { return read.index(); });
  if (!index) return store_error(StoreError::Kind::failed, index.error());
  if (index->ending == store::Ending::damaged) {
    report.skipped.push_back(
        {path.string(),
         fmt::format("it is damaged from byte {}, so that part is left out", index->end)});
  }

  const StoreResult<std::uint64_t> held =
      bytes_in_store(store, listed.id, file, reader->origin(), index->end);
  if (!held) return tl::unexpected(held.error());
  if (*held < index->end) {
    const auto age = std::chrono::floor<std::chrono::seconds>(
        std::filesystem::file_time_type::clock::now() - listed.written);
    const ListEntry entry(listed.id, reader->origin(), index->summary);
    StoreResult<> copied =
        copy_rest(store, {entry, kImportFence, *held}, file, *index).and_then([&] {
          return store.backdate(listed.id, std::max(age, {}));
        });
    if (copied) ++report.copied;
    if (copied || copied.error().kind != StoreError::Kind::superseded) return copied;
  }
  ++report.already_there;
  return {};
}

Result<> copy_stream(std::istream& stream, std::uint64_t size, platform::AppendFile& file) {
  Result<> copied;
  for (std::uint64_t at = 0; copied && at < size; at += kCopyBytes) {
    copied = bytes_between(stream, at, std::min(size, at + kCopyBytes))
                 .and_then([&](const store::Bytes& bytes) { return file.append(bytes); });
  }
  return copied.and_then([&] { return file.sync(); });
}

}  // namespace

Result<CopiedReplays> copy_replays(const std::filesystem::path& folder, PostgresStore& store) {
  std::error_code unreadable;
  const std::filesystem::directory_iterator probe(folder, unreadable);
  if (unreadable && unreadable != std::errc::no_such_file_or_directory) {
    return fail(folder.string(), "cannot read the folder: " + unreadable.message());
  }
  CopiedReplays report;
  for (const ReplayFile& listed : list_replay_files(folder)) {
    const std::filesystem::path path = replay_path(folder, listed.id);
    const StoreResult<> copied = copy_replay(path, listed, store, report);
    if (copied) continue;
    const auto& [kind, error] = copied.error();
    if (kind == StoreError::Kind::unavailable) return fail(error);
    report.skipped.push_back({path.string(), error.cause, error.remedy});
  }
  return report;
}

Result<std::uint64_t> export_replay(ReplayStore& store, const std::string& id,
                                    const std::filesystem::path& file) {
  if (!store::is_match_id(id)) return fail("", quote(id) + " is not the id of a match");
  std::error_code ignored;
  if (exists(std::filesystem::symlink_status(file, ignored))) {
    return fail(file.string(), "this file exists", "remove it, or name another");
  }
  const StoreResult<std::unique_ptr<StoredReplay>> stored = store.read(id);
  if (!stored) return fail(stored.error().error);
  const std::uint64_t size = (*stored)->facts().bytes;
  const StoreResult<> copied = (*stored)->with_stream([&](std::istream& stream) {
    return platform::AppendFile::open(file).and_then(
        [&](const auto& opened) { return copy_stream(stream, size, *opened); });
  });
  if (copied) return size;
  std::filesystem::remove(file, ignored);
  return fail(copied.error().error);
}

}  // namespace redoubt::replay
