// Reads the enemies and structures of a rules file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/games/defense/rules.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::defense {

inline constexpr Range kHealthRange{1, 1e6};
inline constexpr Range kCreditsRange{0, 1e6};

// Adds them to those that the rules have borrowed. One with a borrowed name replaces that kind.
void read_kinds(TomlTable& file, Rules& rules);

// Reads a table such as `{ soldier = 20, tank = 1 }`.
[[nodiscard]] std::vector<WaveGroup> read_counts(TomlTable& counts,
                                                 const std::vector<EnemyKind>& enemies,
                                                 std::uint32_t most);
// One line for players.
[[nodiscard]] std::string read_words(TomlTable& table, std::string_view key,
                                     std::string_view fallback = "");
// A value that would have no effect is a mistake, such as a forgotten weapon.
void refuse_keys(TomlTable& table, std::initializer_list<std::string_view> keys,
                 std::string_view needed);

template <class Enum>
Enum read_enum(TomlTable& table, std::string_view key, const std::vector<std::string>& names,
               Enum fallback) {
  return static_cast<Enum>(table.choice(key, names, static_cast<std::size_t>(fallback)));
}

}  // namespace redoubt::defense
