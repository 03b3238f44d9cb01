#include "server/store/postgres_journal.hpp"

#include <utility>

namespace redoubt::store {

PostgresJournal::PostgresJournal(PostgresStorage& storage, const PostgresMatch& match,
                                 JournalStart start)
    : storage_(storage),
      match_(match),
      start_(start.journal.start),
      position_(start.journal.bytes.size()) {
  unprepared_ = std::move(start);
}

Result<bool> PostgresJournal::stage(ByteView records, bool /*needs_sync*/) {
  return prepare().map([&] {
    if (records.empty()) return false;
    position_ += last_row_.size();
    last_row_.assign(records.begin(), records.end());
    storage_.staged_.add(match_, start_, position_, last_row_);
    return true;
  });
}

Result<> PostgresJournal::write(ByteView records, bool /*sync*/) {
  Bytes row = last_row_;
  row.insert(row.end(), records.begin(), records.end());
  if (Result<> prepared = prepare(); !prepared || row.empty()) return prepared;
  JournalRows rows;
  rows.add(match_, start_, position_, row);
  return match_.append(std::move(rows)).map([&] {
    position_ += row.size();
    last_row_.clear();
  });
}

// It follows a write(), so all that came before is durable.
Result<> PostgresJournal::roll_over(Tick start, ByteView head, ByteView pointer) {
  JournalRows rows;
  rows.add(match_, start, 0, head);
  if (!pointer.empty()) rows.add(match_, start_, position_ + last_row_.size(), pointer);
  return match_.append(std::move(rows)).map([&] {
    start_ = start;
    position_ = head.size();
    last_row_.clear();
  });
}

Result<> PostgresJournal::prepare() {
  if (!unprepared_) return {};
  const JournalStart& start = *unprepared_;
  const Result<> done = start.is_new_match
                            ? match_.create(start.origin, *start.map, start.journal.bytes)
                            : match_.replace_journal(start.journal);
  return done.map([&] { unprepared_.reset(); });
}

}  // namespace redoubt::store
