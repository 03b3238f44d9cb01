#include "server/store/journal_appender.hpp"

#include <tuple>
#include <utility>

namespace redoubt::store {

JournalAppender::JournalAppender(MatchFolder folder, JournalStart start, CommitLog& log)
    : folder_(std::move(folder)),
      log_(log),
      start_(start.journal.start),
      synced_bytes_(start.journal.bytes.size()) {
  unprepared_ = std::move(start);
}

Result<> JournalAppender::write(ByteView records, bool sync) {
  Result<> done = prepare_folder();
  if (!done || (records.empty() && unsynced_.empty())) return done;
  if (!file_) done = open_file();
  if (done) done = file_->append(records);
  if (done && sync) {
    done = file_->sync();
    must_rewrite_ = !done;
  }
  if (!done) {
    file_.reset();
    return done;
  }
  unsynced_.insert(unsynced_.end(), records.begin(), records.end());
  if (!sync) return {};
  synced_bytes_ += std::exchange(unsynced_, {}).size();
  forget();
  return {};
}

Result<bool> JournalAppender::stage(ByteView records, bool needs_sync) {
  return write(records, /*sync=*/false).map([&] {
    if (!needs_sync) return false;
    log_.pin(pins_);
    const std::size_t first = std::exchange(logged_bytes_, unsynced_.size());
    log_.add(
        {folder_.match_id(), start_, synced_bytes_ + first, ByteView(unsynced_).subspan(first)});
    return true;
  });
}

void JournalAppender::close() {
  if (!pins_.empty()) std::ignore = write({}, /*sync=*/true);
  file_.reset();
}

void JournalAppender::forget() {
  logged_bytes_ = 0;
  log_.unpin(pins_);
}

// The new journal is complete before anything points to it, so recovery can tell a lost journal
// from one that was never created.
Result<> JournalAppender::roll_over(Tick start, ByteView head, ByteView pointer) {
  return write_atomically(folder_.files(), folder_.journal_path(start), head)
      .and_then([&] { return write(pointer, /*sync=*/true); })
      .map([&] {
        file_.reset();
        start_ = start;
        synced_bytes_ = head.size();
      });
}

// A recovered match's journals are rewritten, since the data read from them may never have been
// synced.
Result<> JournalAppender::prepare_folder() {
  if (!unprepared_) return {};
  const auto& [origin, map, journal, is_new_match, previous] = *unprepared_;
  Result<> done = folder_.store_map(*map);
  if (done && is_new_match) {
    done = folder_.create(origin, journal.bytes);
    unprepared_->is_new_match = !done;
  } else if (done) {
    FileSystem& files = folder_.files();
    if (previous) {
      const std::filesystem::path path = folder_.journal_path(*previous);
      done = files.read(path).and_then(
          [&](const Bytes& bytes) { return write_atomically(files, path, bytes); });
    }
    if (done) done = write_atomically(files, folder_.journal_path(start_), journal.bytes);
    if (done) done = folder_.store_origin(origin);
  }
  return done.and_then([&] { return folder_.sync_name(); }).map([&] { unprepared_.reset(); });
}

Result<> JournalAppender::open_file() {
  const std::size_t kept = must_rewrite_ ? 0 : unsynced_.size();
  auto opened = folder_.files().open(folder_.journal_path(start_), synced_bytes_ + kept);
  if (!opened) return fail(opened.error());
  file_ = std::move(*opened);
  return file_->append(ByteView(unsynced_).subspan(kept));
}

}  // namespace redoubt::store
