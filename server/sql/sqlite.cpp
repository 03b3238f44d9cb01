#include "server/sql/sqlite.hpp"

#include <sqlite3.h>

#include <array>
#include <tuple>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::sql {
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
  if (const auto* blob = std::get_if<Blob>(&value)) {
    if (blob->empty()) return sqlite3_bind_zeroblob(statement, index, 0);
    return sqlite3_bind_blob64(statement, index, blob->data(), blob->size(), nullptr);
  }
  return value.index() == 0 ? sqlite3_bind_null(statement, index) : SQLITE_MISUSE;
}

// To SQLite "$2" is a name, and it numbers names in the order in which they first appear.
int bind_values(sqlite3_stmt* statement, const std::vector<Value>& values) {
  for (int index = 1; index <= sqlite3_bind_parameter_count(statement); ++index) {
    const char* name = sqlite3_bind_parameter_name(statement, index);
    const std::int64_t number =
        name != nullptr ? parse_integer(std::string_view(name).substr(1)).value_or(0) : 0;
    if (number < 1 || number > std::ssize(values)) return SQLITE_RANGE;
    const int status = bind_value(statement, index, values[number - 1]);
    if (status != SQLITE_OK) return status;
  }
  return SQLITE_OK;
}

Row read_row(sqlite3_stmt* statement) {
  Row row{std::vector<Value>(sqlite3_column_count(statement))};
  for (int column = 0; Value & value : row.values) {
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      value = std::int64_t{sqlite3_column_int64(statement, column)};
    } else if (sqlite3_column_type(statement, column) == SQLITE_BLOB) {
      const auto* bytes = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement, column));
      value = Blob(bytes, bytes + sqlite3_column_bytes(statement, column));
    } else if (const unsigned char* text = sqlite3_column_text(statement, column)) {
      value = std::string(text, text + sqlite3_column_bytes(statement, column));
    }
    ++column;
  }
  return row;
}

}  // namespace

Result<std::unique_ptr<Sqlite>> Sqlite::open(const std::string& path, Sharing sharing) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(path.c_str(), &connection, SQLITE_OPEN_READWRITE, nullptr);
  auto database = std::make_unique<Sqlite>(path, connection);
  if (status != SQLITE_OK) return database->failure();
  sqlite3_busy_timeout(connection, kBusyTimeoutMs);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr);
  // The log's files stay after closing: a reader that cannot write to the folder needs them.
  int persist = 1;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
  if (sharing == Sharing::exclusive && !database->run({"PRAGMA locking_mode = EXCLUSIVE"}))
    return database->failure();
  for (const Sql& setting : kSettings) {
    if (const auto done = database->run({setting}); !done) return fail(done.error());
  }
  return database;
}

Sqlite::Sqlite(std::string path, sqlite3* connection)
    : path_(std::move(path)), connection_(connection, sqlite3_close) {}

Result<Rows> Sqlite::run(const Statement& statement) {
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(connection_.get(), statement.sql.text, -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  if (status != SQLITE_OK) return failure();
  status = bind_values(prepared, statement.values);
  if (status != SQLITE_OK) return fail(path_, sqlite3_errstr(status), kBadDataRemedy);

  Rows rows;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) rows.push_back(read_row(prepared));
  if (status != SQLITE_DONE) return failure();
  return rows;
}

Result<> Sqlite::commit(std::span<const Statement> statements) {
  Result<Rows> done = run({"BEGIN IMMEDIATE"});
  for (const Statement& statement : statements) {
    if (done) done = run(statement);
  }
  if (done) done = run({"COMMIT"});
  if (done) return {};
  std::ignore = run({"ROLLBACK"});  // which fails if SQLite has rolled back by itself
  return fail(done.error());
}

tl::unexpected<Error> Sqlite::failure() const {
  const int code = sqlite3_errcode(connection_.get());
  const bool is_data =
      code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG;
  return fail(path_, sqlite3_errmsg(connection_.get()), is_data ? kBadDataRemedy : "");
}

}  // namespace redoubt::sql
