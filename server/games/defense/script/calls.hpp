// The functions of a script's `game` table. docs/modding.md describes them, and
// rules/redoubt.d.lua gives their types.
#pragma once

#include <optional>
#include <vector>

#include "server/games/defense/script/context.hpp"

namespace redoubt::defense {

using script::Arguments;
using script::Value;

struct Call : script::Interface::Call {
  Value (*run)(ScriptContext& context, const Arguments& arguments);
};

// The three lists below, joined.
[[nodiscard]] const std::vector<Call>& script_calls();

[[nodiscard]] std::vector<Call> query_calls();
[[nodiscard]] std::vector<Call> enemy_calls();
[[nodiscard]] std::vector<Call> player_calls();

// What several calls and events share.

inline constexpr Range kFactorRange{0.01, 100};

struct Circle {
  Vec2 centre;
  float radius_m = 0;

  [[nodiscard]] bool contains(Vec2 point) const {
    return length_squared(point - centre) <= square(radius_m);
  }
};

// A table with x and z, and perhaps y. One that is off the map is moved to its edge.
[[nodiscard]] Vec3 read_point(const Level& level, const Arguments& point);
// Nullopt if the key is absent.
[[nodiscard]] std::optional<KindId> read_kind(const Arguments& arguments,
                                              const std::vector<std::string>& names);
// Multiplies, keeping the product far from overflow.
[[nodiscard]] float scaled(float value, float factor);

[[nodiscard]] script::Record with_position(script::Record record, Vec3 position);
[[nodiscard]] script::Record describe(const Rules& rules, const Structure& structure);
[[nodiscard]] script::Record describe(const Players& players, std::size_t seat);
// It follows a person from seat to seat. Bots are no participants, and get one for their seat.
inline constexpr std::uint32_t kFirstSeatId = 1'000'000;
[[nodiscard]] std::uint32_t player_id(const Players& players, std::size_t seat);
[[nodiscard]] std::uint32_t count_enemies(const ScriptContext& context, std::optional<KindId> kind,
                                          Circle circle);

}  // namespace redoubt::defense
