// Values in PostgreSQL's binary format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/sql/database.hpp"

namespace redoubt::sql {

using TypeId = unsigned;

struct Parameter {
  TypeId type = 0;  // zero lets the server infer it
  std::optional<std::string> bytes;
};

[[nodiscard]] Parameter encode_parameter(const Value& value);
// Integers, booleans and bytea keep their types. Cast any other column to text.
[[nodiscard]] Value decode_column(TypeId type, std::string_view bytes);

}  // namespace redoubt::sql
