// The maps and seeds that a day's challenge is chosen from.
#pragma once

#include <cstdint>
#include <string>

#include "server/admin/calendar.hpp"

namespace redoubt::daily {

struct Candidate {
  std::string map_toml;
  std::uint64_t seed = 0;  // of the match

  bool operator==(const Candidate&) const = default;
};

// It is the same on every platform. Attempts count from 0, and later ones have weaker enemies.
[[nodiscard]] Candidate candidate_for(admin::Day day, int attempt);

}  // namespace redoubt::daily
