#include "server/store/commit_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "protocol/storage_generated.h"
#include "server/store/match_folder.hpp"
#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

namespace fs = std::filesystem;

constexpr Format kCommitLogFormat{"commit log", "RDCL", 1};

// Verified JournalPatches, in the order of writing.
using Patches = std::vector<Bytes>;

// Damage costs nothing unless the journal lost the same entry, so every sound record is used.
Result<> read_segment(FileSystem& files, const fs::path& path,
                      std::map<std::string, Patches>& by_match) {
  const Result<Bytes> file = files.read(path);
  if (!file) return fail(file.error());
  constexpr Format kAnyVersion{kCommitLogFormat.name, kCommitLogFormat.magic, UINT32_MAX};
  if (read_file_header(*file, kAnyVersion, "").value_or(0) > kCommitLogFormat.version)
    return fail(read_file_header(*file, kCommitLogFormat, path.string()).error());
  for (const RecordScan::Record& record : scan_records(*file).records) {
    Bytes aligned(record.payload.begin(), record.payload.end());
    const auto* patch = verified<stored::JournalPatch>(aligned);
    if (patch == nullptr || patch->bytes() == nullptr) continue;
    const std::string id = flatbuffers::GetString(patch->match_id());
    if (is_match_id(id)) by_match[id].push_back(std::move(aligned));
  }
  return {};
}

// A patch is left out if its journal has been pruned, or has lost what comes before it. Each
// journal is rewritten, since the bytes read from it may never have reached the disk.
Result<> mend_match(const MatchFolder& folder, const Patches& patches) {
  const Result<MatchFolder::Contents> contents = folder.contents();
  if (!contents) return fail(contents.error());
  for (const Tick start : contents->journals) {
    std::optional<Bytes> journal;
    for (const Bytes& record : patches) {
      const auto& patch = *flatbuffers::GetRoot<stored::JournalPatch>(record.data());
      if (patch.journal_start() != start) continue;
      if (!journal) {
        Result<Bytes> read = folder.files().read(folder.journal_path(start));
        if (!read) return fail(read.error());
        journal = std::move(*read);
      }
      if (patch.offset() > journal->size()) continue;
      journal->resize(
          std::max<std::size_t>(journal->size(), patch.offset() + patch.bytes()->size()));
      std::ranges::copy(*patch.bytes(), journal->data() + patch.offset());
    }
    if (!journal) continue;
    Result<> written = write_atomically(folder.files(), folder.journal_path(start), *journal);
    if (!written) return written;
  }
  return {};
}

}  // namespace

CommitLog::CommitLog(fs::path data_dir, FileSystem& files, std::uint64_t segment_bytes)
    : data_dir_(std::move(data_dir)),
      files_(files),
      segment_bytes_(segment_bytes),
      inherited_(list_segments().map_error([](Error error) {
        error.remedy = "start the server again once it can";
        return error;
      })),
      current_(inherited_ && !inherited_->empty() ? inherited_->back() + 1 : 1) {}

Result<UnreadyMatches> CommitLog::mend_journals() {
  if (!inherited_) return fail(inherited_.error());
  Result<std::vector<Segment>> segments = list_segments();
  if (!segments) return fail(segments.error());
  std::erase_if(*segments,
                [&](Segment each) { return std::ranges::count(*inherited_, each) == 0; });
  std::map<std::string, Patches> by_match;
  for (const Segment segment : *segments) {
    if (Result<> read = read_segment(files_, path_of(segment), by_match); !read)
      return fail(read.error());
  }

  UnreadyMatches unmended;
  Bytes kept = file_header(kCommitLogFormat);
  for (const auto& [id, patches] : by_match) {
    const Result<> mended = mend_match({data_dir_, id, files_}, patches);
    if (mended) continue;
    unmended.emplace(id, mended.error());
    for (const Bytes& patch : patches) append_record(kept, patch);
  }

  // Recovery may rewrite a journal, so no power cut may bring back a patch for it.
  Result<> done;
  for (const Segment segment : *segments) {
    const bool keeps = !unmended.empty() && segment == segments->front();
    if (done)
      done = keeps ? write_atomically(files_, path_of(segment), kept)
                   : files_.remove(path_of(segment));
  }
  const fs::path folder = data_dir_ / kCommitLogFolder;
  if (done && (!segments->empty() || files_.exists(folder))) done = files_.sync_folder(folder);
  return done.map([&] { return std::move(unmended); });
}

void CommitLog::add(const JournalPatch& patch) {
  thread_local flatbuffers::FlatBufferBuilder builder;
  builder.Clear();
  const auto id = builder.CreateString(patch.match_id);
  const auto bytes = builder.CreateVector(patch.bytes.data(), patch.bytes.size());
  append_record(pending_,
                finish(builder, stored::CreateJournalPatch(builder, id, patch.journal_start,
                                                           patch.offset, bytes)));
}

Result<> CommitLog::commit() {
  Result<> done;
  if (!pending_.empty()) {
    if (!file_) done = open_segment();
    if (done) done = file_->append(pending_);
    if (done) done = file_->sync();
    file_bytes_ += pending_.size();
    pending_.clear();
    if (file_ && (!done || file_bytes_ >= segment_bytes_)) end_segment();
  }
  remove_unpinned();
  return done;
}

void CommitLog::close() {
  end_segment();
  remove_unpinned();
}

void CommitLog::pin(std::vector<Segment>& pins) {
  const std::scoped_lock lock(mutex_);
  if (pins.empty() || pins.back() != current_) pins_.insert(pins.emplace_back(current_));
}

void CommitLog::unpin(std::vector<Segment>& pins) {
  const std::scoped_lock lock(mutex_);
  for (const Segment segment : std::exchange(pins, {})) pins_.erase(pins_.find(segment));
}

fs::path CommitLog::path_of(Segment segment) const {
  return data_dir_ / kCommitLogFolder / fmt::format("{:010}.log", segment);
}

Result<std::vector<CommitLog::Segment>> CommitLog::list_segments() const {
  return files_.list(data_dir_ / kCommitLogFolder).map([&](const auto& children) {
    std::vector<Segment> segments;
    for (const FileSystem::Child& child : children) {
      const auto number =
          static_cast<Segment>(parse_integer(child.path.stem().string()).value_or(0));
      if (child.path == path_of(number)) segments.push_back(number);
    }
    std::ranges::sort(segments);
    return segments;
  });
}

Result<> CommitLog::open_segment() {
  if (!inherited_) return fail(inherited_.error());
  const fs::path path = path_of(current_);
  file_bytes_ = kFileHeaderBytes;
  return files_.make_folder(path.parent_path())
      .and_then([&] { return files_.sync_folder(data_dir_); })
      .and_then([&] { return write_atomically(files_, path, file_header(kCommitLogFormat)); })
      .and_then([&] { return files_.open(path, kFileHeaderBytes); })
      .map([&](std::unique_ptr<FileSystem::File> file) { file_ = std::move(file); });
}

void CommitLog::end_segment() {
  file_.reset();
  const std::scoped_lock lock(mutex_);
  ended_.push_back(current_++);
}

// One that stays is harmless, and the next start removes it.
void CommitLog::remove_unpinned() {
  std::erase_if(ended_, [this](Segment segment) {
    std::unique_lock lock(mutex_);
    if (pins_.contains(segment)) return false;
    lock.unlock();
    std::ignore = files_.remove(path_of(segment));
    return true;
  });
}

}  // namespace redoubt::store
