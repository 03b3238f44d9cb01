#include "server/script/value.hpp"

#include <type_traits>
#include <utility>

#include "server/script/lua.hpp"

namespace redoubt::script {

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(std::int64_t integer) : data_(integer) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(Record record) : data_(std::move(record)) {}
Value::Value(List list) : data_(std::move(list)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

void Value::push(lua_State* lua) const {
  reserve_stack(lua, 2);
  const auto push_data = [lua]<class Data>(const Data& data) {
    if constexpr (std::is_same_v<Data, Record>) {
      lua_createtable(lua, 0, static_cast<int>(data.size()));
      for (const auto& [name, value] : data) {
        value.push(lua);
        lua_setfield(lua, -2, name);
      }
    } else if constexpr (std::is_same_v<Data, List>) {
      lua_createtable(lua, static_cast<int>(data.size()), 0);
      lua_Integer index = 0;
      for (const Value& value : data) {
        value.push(lua);
        lua_rawseti(lua, -2, ++index);
      }
    } else if constexpr (std::is_same_v<Data, std::string>) {
      push_text(lua, data);
    } else if constexpr (std::is_same_v<Data, double>) {
      lua_pushnumber(lua, data);
    } else if constexpr (std::is_same_v<Data, std::int64_t>) {
      lua_pushinteger(lua, data);
    } else if constexpr (std::is_same_v<Data, bool>) {
      lua_pushboolean(lua, data ? 1 : 0);
    } else {
      lua_pushnil(lua);
    }
  };
  std::visit(push_data, data_);
}

}  // namespace redoubt::script
