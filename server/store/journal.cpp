#include "server/store/journal.hpp"

#include <algorithm>
#include <utility>

#include "shared/core/guarded.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::store {
namespace {

bool is_input(const game::Command& command) {
  return std::holds_alternative<game::Input>(command.action);
}

// An entry with only a hash waits for the next sync, since losing it loses no command. Inputs are
// never answered, so they wait too.
bool needs_sync(const Entry& entry) {
  return entry.roster_state || !entry.receipts.empty() ||
         (entry.step &&
          (entry.step->rebuilds || !std::ranges::all_of(entry.step->commands, is_input)));
}

}  // namespace

Journal::Journal(JournalWorkers& workers, std::shared_ptr<const MatchStore> store,
                 const game::GameType& game, Clock::time_point now)
    : workers_(workers), store_(std::move(store)), game_(game), now_(now) {
  const std::scoped_lock lock(workers_.mutex_);
  workers_.journals_.insert(this);
}

Journal::~Journal() {
  const std::scoped_lock lock(workers_.mutex_);
  workers_.journals_.erase(this);
}

void Journal::begin(const Origin& origin, std::shared_ptr<const PackedMap> map,
                    const RosterState& roster_state) {
  writer_ = workers_.storage().open_journal(
      *store_, {origin, std::move(map), {0, head_of(0, roster_state)}});
  const std::scoped_lock lock(mutex_);
  open_batch_to_sync();
  schedule_write();
}

void Journal::resume(JournalStart start, Tick checkpoint,
                     std::vector<game::PlacedEntity> renumbered) {
  OpenJournal& journal = start.journal;
  if (journal.bytes.empty()) journal.bytes = head_of(journal.start, {});
  append_entry(journal.bytes, {.simulation = game_.simulation_version(),
                               .renumbered = std::move(renumbered),
                               .game = std::string(game_.name())});
  const std::scoped_lock lock(mutex_);
  saved_tick_ = checkpoint;
  file_start_ = journal.start;
  writer_ = workers_.storage().open_journal(*store_, std::move(start));
  open_batch_to_sync();
  schedule_write();
}

void Journal::append(const Entry& entry) {
  Bytes record;
  append_entry(record, entry);
  const std::scoped_lock lock(mutex_);
  if (!dropping_ && backlog_bytes_ + record.size() > kMaxJournalBacklogBytes) {
    dropping_ = true;
    report({store_->place(Part::journal(file_start_)), "too many entries are waiting"});
  }
  if (dropping_) return;
  // Inputs come in most ticks. They are written and synced with the hash that ends each second.
  const bool is_urgent = needs_sync(entry);
  const bool ends_batch = is_urgent || !entry.step || entry.step->hash;
  has_waiting_inputs_ = has_waiting_inputs_ || (entry.step && !entry.step->commands.empty());
  const bool syncs = ends_batch && (std::exchange(has_waiting_inputs_, false) || is_urgent);
  Bytes& records = open_batch(syncs).records;
  records.insert(records.end(), record.begin(), record.end());
  backlog_bytes_ += record.size();
  if (ends_batch && !retry_at_) schedule_write();
}

void Journal::when_durable(Clock::duration patience, Done done) {
  const std::scoped_lock lock(mutex_);
  waiters_.push_back({last_to_sync_, now_ + patience, std::move(done)});
  release_waiters();
}

void Journal::checkpoint(Save save) {
  const Tick tick = save.head.tick;
  NextFile next{tick, head_of(tick, save.head.roster_state)};
  const std::scoped_lock lock(mutex_);
  if (dropping_ && (tick == file_start_ || backlog_bytes_ > kMaxJournalBacklogBytes / 2)) return;
  // A save is large, so only the newest waits.
  for (Batch& earlier : batches_) earlier.save.reset();
  Batch& batch = open_batch_to_sync();
  batch.save = std::move(save);
  batch.sealed = true;
  if (std::exchange(file_start_, tick) != tick) {
    if (std::exchange(dropping_, false)) {
      whole_since_ = tick;
    } else {
      append_entry(next.pointer, {.continues_at = tick});
    }
    backlog_bytes_ += next.head.size();
    batch.next = std::move(next);
  }
  if (!retry_at_) schedule_write();
}

void Journal::poll(Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  now_ = now;
  const bool is_overdue = on_log_since_ && now - *on_log_since_ >= kLongestOnCommitLog;
  if (is_overdue) open_batch_to_sync();
  if (retry_at_ ? now >= *retry_at_ : is_overdue) schedule_write();
  release_waiters();
}

void Journal::suspend() {
  end_with([this] {
    const std::scoped_lock lock(mutex_);
    if (batches_.empty() && !has_gap()) return;
    log::error(log::MatchId{store_->match_id()}, "its latest play could not be stored");
  });
}

void Journal::erase(Done done) {
  end_with([this, done = std::move(done)] {
    const Result<> removed = store_->remove();
    if (!removed) log::error(log::MatchId{store_->match_id()}, "{}", removed.error().message());
    writer_->forget();
    done(removed.has_value());
  });
}

void Journal::set_aside() {
  end_with([this] {
    const Result<std::string> place = store_->set_aside();
    writer_->forget();
    log::error(log::MatchId{store_->match_id()}, "{}",
               place ? "it is kept in " + *place : place.error().message());
  });
}

bool Journal::is_failing() const {
  const std::scoped_lock lock(mutex_);
  return retry_at_ || has_gap();
}

std::optional<Clock::time_point> Journal::unsynced_since() const {
  const std::scoped_lock lock(mutex_);
  const auto first = std::ranges::find_if(
      batches_, [](const Batch& batch) { return batch.needs_sync_since.has_value(); });
  return first == batches_.end() ? std::nullopt : first->needs_sync_since;
}

Bytes Journal::head_of(Tick start, const std::optional<RosterState>& roster_state) const {
  Bytes head = file_header(kJournalFormat);
  append_entry(head, {.simulation = game_.simulation_version(),
                      .tick = start,
                      .roster_state = roster_state,
                      .game = std::string(game_.name())});
  return head;
}

Journal::Batch& Journal::open_batch(bool needs_sync) {
  if (batches_.empty() || batches_.back().sealed) batches_.push_back({++last_batch_});
  Batch& batch = batches_.back();
  if (needs_sync && !batch.needs_sync_since) {
    batch.needs_sync_since = now_;
    last_to_sync_ = batch.number;
  }
  return batch;
}

Journal::Batch& Journal::open_batch_to_sync() {
  Batch& batch = open_batch(/*needs_sync=*/true);
  batch.syncs_own_file = true;
  on_log_since_.reset();
  return batch;
}

void Journal::schedule_write() {
  if (std::exchange(writing_, true)) return;
  if (batches_.empty() || batches_.front().syncs_own_file) {
    workers_.post_write([self = shared_from_this()] { self->write_batch(); });
  } else {
    workers_.join_next_commit(shared_from_this());
  }
}

void Journal::release_waiters() {
  const bool failing = retry_at_ || has_gap();
  waiters_.remove_if([&](const Waiter& waiter) {
    const bool durable = waiter.batch <= last_written_ && !has_gap();
    if (!durable && !failing && now_ < waiter.deadline) return false;
    waiter.done(durable);
    return true;
  });
}

void Journal::finish_batch() {
  Batch& batch = batches_.front();
  last_written_ = batch.number;
  backlog_bytes_ -= batch.records.size() + (batch.next ? batch.next->head.size() : 0);
  if (batch.save && !std::exchange(ready_save_, std::move(batch.save))) {
    workers_.post_checkpoint([self = shared_from_this()] { self->write_checkpoint(); });
  }
  batches_.pop_front();
  if (std::exchange(retry_at_, std::nullopt) && !has_gap()) {
    error_logged_ = false;
    log::info(log::MatchId{store_->match_id()}, "its journal is being written again");
  }
}

void Journal::report(const Error& error) {
  ++workers_.write_errors_;
  if (std::exchange(error_logged_, true)) return;
  log::error(log::MatchId{store_->match_id()}, "play goes on, but it cannot be stored for now: {}",
             error.message());
}

void Journal::end_with(JournalWorkers::Job last_job) {
  const std::scoped_lock lock(mutex_);
  last_job_ = std::move(last_job);
  schedule_write();
}

bool Journal::begin_commit() {
  std::unique_lock lock(mutex_);
  Batch& batch = batches_.front();
  if (batch.syncs_own_file) {
    writing_ = false;
    schedule_write();
    return false;
  }
  batch.sealed = true;
  lock.unlock();
  const Result<bool> staged =
      guarded([&] { return writer_->stage(batch.records, batch.needs_sync_since.has_value()); });
  batch.has_records_written = staged.has_value();
  if (staged.value_or(false)) return true;
  lock.lock();
  end_write(staged.map([](bool) {}));
  return false;
}

void Journal::end_commit(bool is_durable) {
  const std::scoped_lock lock(mutex_);
  if (is_durable) {
    on_log_since_ = on_log_since_.value_or(now_);
    end_write({});
  } else {
    batches_.front().syncs_own_file = true;
    writing_ = false;
    schedule_write();
  }
}

// One batch per job, so that a busy match cannot starve the others.
void Journal::write_batch() {
  std::unique_lock lock(mutex_);
  if (batches_.empty()) return schedule_next();
  Batch& batch = batches_.front();
  batch.sealed = true;
  lock.unlock();
  const Result<> written = guarded([&] { return write(batch); });
  lock.lock();
  end_write(written);
}

void Journal::end_write(const Result<>& written) {
  if (written) {
    finish_batch();
  } else {
    batches_.front().syncs_own_file = true;
    retry_at_ = now_ + kJournalRetryPeriod;
    report(written.error());
  }
  release_waiters();
  schedule_next();
}

void Journal::schedule_next() {
  writing_ = false;
  if (!batches_.empty() && !retry_at_) {
    schedule_write();
  } else if (last_job_) {
    workers_.post_checkpoint([self = shared_from_this(), job = std::exchange(last_job_, {})] {
      self->writer_->close();
      job();
    });
  }
}

Result<> Journal::write(Batch& batch) {
  Result<> done = writer_->write(batch.has_records_written ? ByteView() : batch.records,
                                 batch.needs_sync_since.has_value());
  batch.has_records_written = batch.has_records_written || done;
  if (!done || !batch.next) return done;
  return writer_->roll_over(batch.next->start, batch.next->head, batch.next->pointer);
}

void Journal::write_checkpoint() {
  std::unique_lock lock(mutex_);
  const Save save = std::exchange(ready_save_, std::nullopt).value();
  const Tick fallback = saved_tick_;
  lock.unlock();
  const Result<> written = guarded([&] {
    return store_->write_checkpoint(save.head.tick, checkpoint_encoder_.encode(save), fallback);
  });
  checkpoint_encoder_.trim();
  lock.lock();
  if (!written) {
    report(written.error());
    return;
  }
  saved_tick_ = save.head.tick;
  ++workers_.checkpoints_written_;
  if (!retry_at_) error_logged_ = false;
}

}  // namespace redoubt::store
