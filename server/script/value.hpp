// What a game hands to a script: an event's data, or the result of a call.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

struct lua_State;

namespace redoubt::script {

struct Field;
class Value;

// These become a table with names, and a table with the keys 1 to n.
using Record = std::vector<Field>;
using List = std::vector<Value>;

// NOLINTBEGIN(google-explicit-constructor): a Record is written as a literal.
class Value {
 public:
  Value();  // nil
  Value(bool flag);
  Value(std::int64_t integer);
  Value(double number);
  template <std::integral Integer>
  Value(Integer integer);
  Value(const char* text) = delete;  // it would become a boolean
  Value(std::string text);
  Value(Record record);
  Value(List list);
  // Field is not complete yet, so these are defined in value.cpp.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  void push(lua_State* lua) const;

 private:
  std::variant<std::monostate, bool, std::int64_t, double, std::string, Record, List> data_;
};
// NOLINTEND(google-explicit-constructor)

struct Field {
  const char* name;
  Value value;
};

template <std::integral Integer>
Value::Value(Integer integer) : Value(static_cast<std::int64_t>(integer)) {}

}  // namespace redoubt::script
