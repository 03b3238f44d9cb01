// Writes a match's journals as rows, each of which holds the bytes of one commit.
#pragma once

#include <optional>

#include "server/store/postgres_match.hpp"

namespace redoubt::store {

class PostgresJournal final : public JournalWriter {
 public:
  PostgresJournal(PostgresStorage& storage, const PostgresMatch& match, JournalStart start);

  // Everything joins the commit: what stayed in this process would die with it, and a match would
  // resume from its last command, however long ago that was.
  [[nodiscard]] Result<bool> stage(ByteView records, bool needs_sync) override;
  [[nodiscard]] Result<> write(ByteView records, bool sync) override;
  [[nodiscard]] Result<> roll_over(Tick start, ByteView head, ByteView pointer) override;

 private:
  [[nodiscard]] Result<> prepare();

  PostgresStorage& storage_;
  const PostgresMatch& match_;
  std::optional<JournalStart> unprepared_;
  Tick start_;
  std::uint64_t position_;  // all before it is durable
  Bytes last_row_;          // at that position, and durable unless its commit failed
};

}  // namespace redoubt::store
