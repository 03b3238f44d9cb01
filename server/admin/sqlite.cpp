#include "server/admin/sqlite.hpp"

#include <sqlite3.h>

#include <array>
#include <tuple>

namespace redoubt::admin {
namespace {

// Another program may be writing to the file, or closing it.
constexpr int kBusyTimeoutMs = 1000;

constexpr std::array kSettings{
    // Sync at every commit. In rollback mode, also sync the journal's removal, which is the commit.
    Sql("PRAGMA synchronous = EXTRA"),
    Sql("PRAGMA fullfsync = ON"),  // on macOS a plain fsync stops at the drive's cache
    // Commits are rare, so each is copied from the log to the main file as soon as readers allow.
    Sql("PRAGMA wal_autocheckpoint = 1"),
    Sql("PRAGMA journal_size_limit = 1048576"),
};

int bind_value(sqlite3_stmt* statement, int index, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), nullptr, SQLITE_UTF8);
  }
  return sqlite3_bind_null(statement, index);
}

Row read_row(sqlite3_stmt* statement) {
  Row row{std::vector<Value>(sqlite3_column_count(statement))};
  for (int column = 0; Value & value : row.values) {
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      value = std::int64_t{sqlite3_column_int64(statement, column)};
    } else if (const unsigned char* text = sqlite3_column_text(statement, column)) {
      value = std::string(text, text + sqlite3_column_bytes(statement, column));
    }
    ++column;
  }
  return row;
}

}  // namespace

std::int64_t Row::integer(std::size_t column) const {
  const auto* found = std::get_if<std::int64_t>(&values.at(column));
  return found != nullptr ? *found : 0;
}

std::string Row::text(std::size_t column) const {
  const auto* found = std::get_if<std::string>(&values.at(column));
  return found != nullptr ? *found : "";
}

Result<Sqlite> Sqlite::open(const std::string& path, Sharing sharing) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(path.c_str(), &connection, SQLITE_OPEN_READWRITE, nullptr);
  Sqlite database;
  database.path_ = path;
  database.connection_ = {connection, sqlite3_close};
  if (status != SQLITE_OK) return database.failure();
  sqlite3_busy_timeout(connection, kBusyTimeoutMs);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr);
  // The log's files stay after closing: a reader that cannot write to the folder needs them.
  int persist = 1;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
  if (sharing == Sharing::exclusive && !database.run({"PRAGMA locking_mode = EXCLUSIVE"}))
    return database.failure();
  for (const Sql& setting : kSettings) {
    if (const auto done = database.run({setting}); !done) return fail(done.error());
  }
  return database;
}

Result<std::vector<Row>> Sqlite::run(const Statement& statement) {
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(connection_.get(), statement.sql.text, -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  for (int index = 0; const Value& value : statement.values) {
    if (status == SQLITE_OK) status = bind_value(prepared, ++index, value);
  }
  if (status != SQLITE_OK) return failure();

  std::vector<Row> rows;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) rows.push_back(read_row(prepared));
  if (status != SQLITE_DONE) return failure();
  return rows;
}

Result<> Sqlite::commit(std::span<const Statement> statements) {
  Result<std::vector<Row>> done = run({"BEGIN IMMEDIATE"});
  for (const Statement& statement : statements) {
    if (done) done = run(statement);
  }
  if (done) done = run({"COMMIT"});
  if (done) return {};
  std::ignore = run({"ROLLBACK"});  // which fails if SQLite has rolled back by itself
  return fail(done.error());
}

tl::unexpected<Error> Sqlite::failure() const {
  return fail(path_, sqlite3_errmsg(connection_.get()));
}

}  // namespace redoubt::admin
