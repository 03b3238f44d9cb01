#include "server/script/storage.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "server/script/budget.hpp"
#include "server/script/keys.hpp"
#include "server/script/limits.hpp"
#include "server/script/lua.hpp"

namespace redoubt::script {
namespace {

constexpr std::uint8_t kStorageVersion = 1;

enum class Tag : std::uint8_t { no, yes, integer, number, string, table, earlier_table };

class StorageEncoder {
 public:
  explicit StorageEncoder(lua_State* lua) : lua_(lua) {}

  EncodedStorage run() && {
    if (!lua_istable(lua_, -1)) throw ScriptError("storage must stay a table");
    put(kStorageVersion);
    put_value();
    return {std::move(bytes_), std::move(tables_)};
  }

 private:
  void put_bytes(const void* data, std::size_t size) {
    if (bytes_.size() + size > kMaxStorageBytes) {
      throw ScriptError(
          fmt::format("storage takes more than {} KiB of memory", kMaxStorageBytes >> 10U));
    }
    const auto* first = static_cast<const std::uint8_t*>(data);
    bytes_.insert(bytes_.end(), first, first + size);
  }

  void put(const auto&... scalars) { (put_bytes(&scalars, sizeof scalars), ...); }

  [[noreturn]] void refuse(std::string_view why) const {
    std::string name = "storage";
    for (const Key& key : path_) name += key.as_index();
    throw ScriptError(fmt::format("{} {}", name, why));
  }

  // The one at the top of the stack.
  void put_value() {
    const int type = lua_type(lua_, -1);
    if (type == LUA_TTABLE) {
      put_table();
    } else if (type == LUA_TBOOLEAN) {
      put(lua_toboolean(lua_, -1) != 0 ? Tag::yes : Tag::no);
    } else if (type == LUA_TSTRING) {
      const std::string_view text = text_at(lua_, -1);
      put(Tag::string, static_cast<std::uint32_t>(text.size()));
      put_bytes(text.data(), text.size());
    } else if (type != LUA_TNUMBER) {
      refuse(fmt::format("is a {}, and storage holds only numbers, strings, booleans and tables",
                         lua_typename(lua_, type)));
    } else if (lua_isinteger(lua_, -1) != 0) {
      put(Tag::integer, lua_tointeger(lua_, -1));
    } else if (std::isnan(lua_tonumber(lua_, -1))) {
      refuse("is not a number (NaN), as from 0/0");  // its bits differ between processors
    } else {
      put(Tag::number, lua_tonumber(lua_, -1));
    }
  }

  void put_table() {
    const auto [known, is_new] =
        tables_.try_emplace(lua_topointer(lua_, -1), static_cast<std::uint32_t>(tables_.size()));
    if (!is_new) {
      put(Tag::earlier_table, known->second);
      return;
    }
    if (std::ssize(path_) >= kMaxStorageDepth)
      refuse(fmt::format("is more than {} tables deep", kMaxStorageDepth));
    const std::vector<Key> keys = sorted_keys(lua_, -1);
    put(Tag::table, static_cast<std::uint32_t>(keys.size()));
    for (const Key& key : keys) {
      Budget::of(lua_).charge(1);
      path_.push_back(key);
      key.push(lua_);
      put_value();
      lua_rawget(lua_, -2);
      put_value();
      lua_pop(lua_, 1);
      path_.pop_back();
    }
  }

  lua_State* lua_;
  std::vector<std::uint8_t> bytes_;
  std::unordered_map<const void*, std::uint32_t> tables_;
  std::vector<Key> path_;
};

class StorageDecoder {
 public:
  StorageDecoder(lua_State* lua, std::span<const std::uint8_t> bytes) : lua_(lua), rest_(bytes) {}

  void run() && {
    require(rest_.size() <= kMaxStorageBytes && take<std::uint8_t>() == kStorageVersion);
    lua_newtable(lua_);
    tables_ = lua_gettop(lua_);
    push_value(0);
    require(rest_.empty() && lua_istable(lua_, -1));
    lua_remove(lua_, tables_);
  }

 private:
  static void require(bool is_valid) {
    if (!is_valid) throw ScriptError("the saved storage is damaged, or from a newer Redoubt");
  }

  const void* take_bytes(std::size_t size) {
    require(size <= rest_.size());
    return std::exchange(rest_, rest_.subspan(size)).data();
  }

  template <class Scalar>
  Scalar take() {
    Scalar scalar{};
    std::memcpy(&scalar, take_bytes(sizeof scalar), sizeof scalar);
    return scalar;
  }

  void push_value(int depth) {
    const auto tag = take<Tag>();
    if (tag == Tag::table) {
      push_table(depth);
    } else if (tag == Tag::earlier_table) {
      require(lua_rawgeti(lua_, tables_, lua_Integer{take<std::uint32_t>()} + 1) == LUA_TTABLE);
    } else if (tag == Tag::string) {
      const auto size = take<std::uint32_t>();
      lua_pushlstring(lua_, static_cast<const char*>(take_bytes(size)), size);
    } else if (tag == Tag::integer) {
      lua_pushinteger(lua_, take<lua_Integer>());
    } else if (tag == Tag::number) {
      const auto number = take<lua_Number>();
      require(!std::isnan(number));
      lua_pushnumber(lua_, number);
    } else {
      require(tag == Tag::no || tag == Tag::yes);
      lua_pushboolean(lua_, tag == Tag::yes ? 1 : 0);
    }
  }

  void push_table(int depth) {
    require(depth < kMaxStorageDepth);
    reserve_stack(lua_, 4);
    lua_newtable(lua_);
    lua_pushvalue(lua_, -1);
    lua_rawseti(lua_, tables_, ++table_count_);
    for (auto entries = take<std::uint32_t>(); entries > 0; --entries) {
      Budget::of(lua_).charge(2);
      push_value(depth + 1);
      push_value(depth + 1);
      lua_rawset(lua_, -3);
    }
  }

  lua_State* lua_;
  std::span<const std::uint8_t> rest_;
  int tables_ = 0;  // the stack index of the list of those made so far
  lua_Integer table_count_ = 0;
};

}  // namespace

EncodedStorage encode_storage(lua_State* lua) { return StorageEncoder(lua).run(); }

void decode_storage(lua_State* lua, std::span<const std::uint8_t> bytes) {
  StorageDecoder(lua, bytes).run();
}

}  // namespace redoubt::script
