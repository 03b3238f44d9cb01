// A connection to SQLite that takes statements only as literals, so text can only be bound.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "shared/core/result.hpp"

struct sqlite3;  // NOLINT(readability-identifier-naming): SQLite's own name

namespace redoubt::admin {

struct Sql {
  consteval Sql(const char* literal) : text(literal) {}

  const char* text;
};

using Value = std::variant<std::monostate, std::int64_t, std::string>;

struct Statement {
  Sql sql;
  std::vector<Value> values;  // one for each "?"
};

struct Row {
  std::vector<Value> values;

  // These read NULL, or a value of the other type, as zero and as empty.
  [[nodiscard]] std::int64_t integer(std::size_t column) const;
  [[nodiscard]] std::string text(std::size_t column) const;
};

// For one thread at a time.
class Sqlite {
 public:
  static constexpr const char* kInMemory = ":memory:";

  enum class Sharing : std::uint8_t { shared, exclusive };

  // Does not make a missing file.
  [[nodiscard]] static Result<Sqlite> open(const std::string& path,
                                           Sharing sharing = Sharing::shared);

  [[nodiscard]] Result<std::vector<Row>> run(const Statement& statement);
  // Runs the statements in one transaction. On success they are durable.
  [[nodiscard]] Result<> commit(std::span<const Statement> statements);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[nodiscard]] tl::unexpected<Error> failure() const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, nullptr};
};

}  // namespace redoubt::admin
