// The settings a match was created with, in stored form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/match_id.hpp"
#include "server/game/settings.hpp"
#include "server/store/records.hpp"

namespace redoubt::store {

struct Origin {
  std::string match_id;
  std::int64_t opened_unix_s = 0;
  std::string map;
  std::uint64_t map_digest = 0;
  std::vector<game::RulesText> rules;  // never empty; the first gives the rules their name
  std::uint64_t seed = 1;
  std::optional<std::uint32_t> enemies;  // load test only
  game::Difficulty difficulty = game::Difficulty::normal;
  bool is_private = false;
  std::string game{game::kDefaultGame};

  [[nodiscard]] game::Settings settings() const { return {rules, seed, difficulty, enemies}; }

  bool operator==(const Origin&) const = default;
};

using wire::is_match_id;

[[nodiscard]] Bytes pack_origin(const Origin& origin);
// `place` names the bytes in errors.
[[nodiscard]] Result<Origin> unpack_origin(ByteView bytes, const std::string& place);

}  // namespace redoubt::store
