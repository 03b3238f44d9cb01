#include "server/store/commit_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "protocol/storage_generated.h"
#include "server/store/match_folder.hpp"
#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

namespace fs = std::filesystem;

constexpr Format kCommitLogFormat{"commit log", "RDCL", 1};

using Journals = std::map<fs::path, Bytes>;

// A patch is left out if its journal has been pruned, or has lost what comes before it.
Result<> apply(const stored::JournalPatch& patch, const fs::path& data_dir, FileSystem& files,
               Journals& journals) {
  const std::string id = flatbuffers::GetString(patch.match_id());
  if (!is_match_id(id) || patch.bytes() == nullptr) return {};
  const fs::path path = MatchFolder(data_dir, id, files).journal_path(patch.journal_start());
  if (!journals.contains(path)) {
    if (!files.exists(path)) return {};
    Result<Bytes> read = files.read(path);
    if (!read) return fail(read.error());
    journals[path] = std::move(*read);
  }
  Bytes& journal = journals[path];
  if (patch.offset() > journal.size()) return {};
  journal.resize(std::max<std::size_t>(journal.size(), patch.offset() + patch.bytes()->size()));
  std::ranges::copy(*patch.bytes(), journal.begin() + static_cast<std::ptrdiff_t>(patch.offset()));
  return {};
}

// Damage costs nothing unless the journal lost the same entry, so every sound record is used.
Result<> apply_segment(const fs::path& path, const fs::path& data_dir, FileSystem& files,
                       Journals& journals) {
  const Result<Bytes> file = files.read(path);
  if (!file) return fail(file.error());
  constexpr Format kAnyVersion{kCommitLogFormat.name, kCommitLogFormat.magic, UINT32_MAX};
  if (read_file_header(*file, kAnyVersion, "").value_or(0) > kCommitLogFormat.version)
    return fail(read_file_header(*file, kCommitLogFormat, path.string()).error());
  for (const RecordScan::Record& record : scan_records(*file).records) {
    const Bytes aligned(record.payload.begin(), record.payload.end());
    const auto* patch = verified<stored::JournalPatch>(aligned);
    if (patch == nullptr) continue;
    if (Result<> applied = apply(*patch, data_dir, files, journals); !applied) return applied;
  }
  return {};
}

}  // namespace

CommitLog::CommitLog(fs::path data_dir, FileSystem& files, std::uint64_t segment_bytes)
    : data_dir_(std::move(data_dir)),
      files_(files),
      segment_bytes_(segment_bytes),
      inherited_(list_segments()),
      oldest_(inherited_ && !inherited_->empty() ? inherited_->back() + 1 : 1),
      current_(oldest_) {}

// Every journal is rewritten, since the bytes read from it may never have reached the disk.
Result<> CommitLog::mend_journals() {
  if (!inherited_) return fail(inherited_.error());
  Result<> done;
  Journals journals;
  for (const Segment segment : *inherited_) {
    if (done && files_.exists(path_of(segment)))
      done = apply_segment(path_of(segment), data_dir_, files_, journals);
  }
  for (const auto& [path, bytes] : journals) {
    if (done) done = write_atomically(files_, path, bytes);
  }
  for (const Segment segment : *inherited_) {
    if (done) done = files_.remove(path_of(segment));
  }
  // Recovery may rewrite a journal, so no power cut may bring back a patch for it.
  const fs::path folder = data_dir_ / kCommitLogFolder;
  return done && files_.exists(folder) ? files_.sync_folder(folder) : done;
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

CommitLog::Segment CommitLog::pin() {
  const std::scoped_lock lock(mutex_);
  return *pins_.insert(current_);
}

void CommitLog::unpin(Segment segment) {
  const std::scoped_lock lock(mutex_);
  pins_.erase(pins_.find(segment));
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
  ++current_;
}

// One that stays is harmless, and the next start removes it.
void CommitLog::remove_unpinned() {
  std::unique_lock lock(mutex_);
  const Segment needed = pins_.empty() ? current_ : *pins_.begin();
  lock.unlock();
  for (; oldest_ < needed; ++oldest_) std::ignore = files_.remove(path_of(oldest_));
}

}  // namespace redoubt::store
