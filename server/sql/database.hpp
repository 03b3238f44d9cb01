// What SQLite and PostgreSQL have in common. Statements are literals, so text can only be bound.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::sql {

struct Sql {
  consteval Sql(const char* literal) : text(literal) {}

  const char* text;
};

using Blob = std::vector<std::uint8_t>;
// Only PostgreSQL takes the three kinds of array, and no row holds one.
using Value = std::variant<std::monostate, std::int64_t, std::string, Blob,
                           std::vector<std::int64_t>, std::vector<std::string>, std::vector<Blob>>;

struct Statement {
  Sql sql;
  std::vector<Value> values;  // for $1, $2 and so on
};

struct Row {
  std::vector<Value> values;

  // These read NULL, or a value of another type, as zero and as empty. A boolean is 0 or 1.
  [[nodiscard]] std::int64_t integer(std::size_t column) const { return get<std::int64_t>(column); }
  [[nodiscard]] std::string text(std::size_t column) const { return get<std::string>(column); }
  [[nodiscard]] Blob blob(std::size_t column) const { return get<Blob>(column); }

 private:
  template <class T>
  [[nodiscard]] T get(std::size_t column) const {
    const T* value = std::get_if<T>(&values.at(column));
    return value != nullptr ? *value : T{};
  }
};

using Rows = std::vector<Row>;

// Marks an error that a statement's own data caused, so that repeating the statement cannot help.
inline constexpr const char* kBadDataRemedy = "correct the data";

[[nodiscard]] inline bool is_bad_data(const Error& error) { return error.remedy == kBadDataRemedy; }

class Database {
 public:
  Database() = default;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  virtual ~Database() = default;

  [[nodiscard]] virtual Result<Rows> run(const Statement& statement) = 0;
  // Runs the statements in one transaction. On success they are durable. After an error they may
  // have taken effect all the same, so they should be safe to repeat.
  [[nodiscard]] virtual Result<> commit(std::span<const Statement> statements) = 0;
  // Names it in errors, and holds no password.
  [[nodiscard]] virtual const std::string& place() const = 0;
};

}  // namespace redoubt::sql
