#include "server/match/journal.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "server/store/simulation_version.hpp"

namespace redoubt::match {
namespace {

// Past these the disk has stalled, and waiting for it would fill the memory.
constexpr std::size_t kMaxWaitingEntries = 300;
constexpr int kMaxWaitingCheckpoints = 2;

// A hash alone can wait for the system to write it: losing one loses nobody's command.
bool is_precious(const store::Entry& entry) {
  return entry.company || entry.continues_at != 0 || !entry.receipts.empty() ||
         (entry.step && !entry.step->commands.empty());
}

}  // namespace

Journal::Journal(Scribes& scribes, store::MatchFolder folder, store::Origin origin,
                 std::shared_ptr<const store::PackedMap> map)
    : scribes_(scribes),
      folder_(std::move(folder)),
      origin_(std::move(origin)),
      map_(std::move(map)) {}

Journal::~Journal() { scribes_.failing_matches -= failing_ ? 1 : 0; }

void Journal::begin() {
  scribes_.entries.send([this, keep = shared_from_this()] { open_file({}, {}); });
}

void Journal::resume(Tick checkpoint, store::JournalEnd end, store::Company company) {
  scribes_.entries.send([=, this, keep = shared_from_this(), company = std::move(company)] {
    has_folder_ = true;
    saved_tick_ = whole_since_ = checkpoint;
    open_file(end, company);
  });
}

void Journal::append(store::Entry entry, Written written) {
  if (entries_waiting_ >= kMaxWaitingEntries) {
    dropped_entries_ = true;
    if (written) written(false);
    return;
  }
  ++entries_waiting_;
  scribes_.entries.send([this, keep = shared_from_this(), entry = std::move(entry),
                         written = std::move(written),
                         after_a_gap = std::exchange(dropped_entries_, false)] {
    if (after_a_gap) break_off({folder_.path().string(), "the disk is too slow"});
    write(entry);
    const bool durable = review();
    --entries_waiting_;
    if (written) written(durable);
  });
}

void Journal::checkpoint(store::Save save) {
  const Tick tick = save.head.tick;
  const store::Company company = save.head.company.value();
  std::shared_ptr<const store::Save> kept;
  if (checkpoints_waiting_ < kMaxWaitingCheckpoints) {
    ++checkpoints_waiting_;
    kept = std::make_shared<const store::Save>(std::move(save));
  }
  scribes_.entries.send(
      [=, this, keep = shared_from_this(), after_a_gap = std::exchange(dropped_entries_, false)] {
        if (after_a_gap) break_off({folder_.path().string(), "the disk is too slow"});
        write({.continues_at = tick});
        if (!file_) whole_since_ = tick;
        open_file({tick}, company);
        if (!kept) return;
        scribes_.checkpoints.send([this, keep, kept] {
          const Result<> saved = folder_.write_checkpoint(*kept);
          saved ? void(saved_tick_ = kept->head.tick) : report(saved.error());
          --checkpoints_waiting_;
        });
      });
}

void Journal::erase() {
  scribes_.entries.send([this, keep = shared_from_this()] {
    file_.reset();
    scribes_.checkpoints.send([folder = folder_] { folder.remove(); });
  });
}

std::shared_ptr<SyncedFile> Journal::synced(std::unique_ptr<platform::AppendFile> file,
                                            const std::filesystem::path& folder) {
  const auto failed = [weak = weak_from_this()](const Error& error) {
    if (const std::shared_ptr<Journal> journal = weak.lock()) {
      journal->report(error);
      journal->sync_failed_ = true;
    }
  };
  auto shared = std::make_shared<SyncedFile>(SyncedFile{std::move(file), folder, failed});
  scribes_.syncer.sync_soon(shared);
  return shared;
}

void Journal::open_file(store::JournalEnd end, const store::Company& company) {
  file_.reset();
  Result<> opened;
  if (!has_folder_) {
    opened = folder_.create(origin_, *map_).map([&](std::unique_ptr<platform::AppendFile> file) {
      synced(std::move(file), folder_.path().parent_path());
      has_folder_ = true;
    });
  }
  opened = opened
               .and_then([&] {
                 return platform::AppendFile::open(folder_.journal_path(end.start), end.bytes);
               })
               .and_then([&](std::unique_ptr<platform::AppendFile> file) {
                 store::Bytes head = store::file_header(store::kJournalFormat);
                 store::append_entry(head, {store::simulation_version(), end.start, company});
                 const Result<> written = end.bytes == 0 ? file->append(head) : Result<>();
                 if (written) file_ = synced(std::move(file), folder_.path());
                 return written;
               });
  if (!opened) report(opened.error());
  review();
}

void Journal::write(const store::Entry& entry) {
  if (sync_failed_.exchange(false)) file_.reset();
  if (!file_ || (!entry.step && !is_precious(entry))) return;
  store::Bytes bytes;
  store::append_entry(bytes, entry);
  if (const Result<> written = file_->file->append(bytes); !written) {
    break_off(written.error());
  } else if (is_precious(entry)) {
    scribes_.syncer.sync_soon(file_);
  }
}

void Journal::break_off(const Error& error) {
  report(error);
  file_.reset();
}

bool Journal::review() {
  const bool durable = file_ && saved_tick_ >= whole_since_;
  if (std::exchange(failing_, !durable) == !durable) return durable;
  if (durable) {
    --scribes_.failing_matches;
    complained_ = false;
    spdlog::info("match {}: its journal is being written again", origin_.match_id);
  } else {
    ++scribes_.failing_matches;
  }
  return durable;
}

void Journal::report(const Error& error) {
  ++scribes_.write_errors;
  if (complained_.exchange(true)) return;
  spdlog::error("match {}: play goes on, but a crash now may lose some of it: {}", origin_.match_id,
                error.message());
}

}  // namespace redoubt::match
