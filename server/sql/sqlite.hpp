// A connection to an SQLite database.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "server/sql/database.hpp"

struct sqlite3;  // NOLINT(readability-identifier-naming): SQLite's own name

namespace redoubt::sql {

// For one thread at a time.
class Sqlite final : public Database {
 public:
  static constexpr const char* kInMemory = ":memory:";

  enum class Sharing : std::uint8_t { shared, exclusive };

  // Does not make a missing file.
  [[nodiscard]] static Result<std::unique_ptr<Sqlite>> open(const std::string& path,
                                                            Sharing sharing = Sharing::shared);

  // Takes over the connection.
  Sqlite(std::string path, sqlite3* connection);

  [[nodiscard]] Result<Rows> run(const Statement& statement) override;
  [[nodiscard]] Result<> commit(std::span<const Statement> statements) override;
  // The file's path.
  [[nodiscard]] const std::string& place() const override { return path_; }

 private:
  [[nodiscard]] tl::unexpected<Error> failure() const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace redoubt::sql
