// The final result of a match.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/match/room.hpp"

namespace redoubt::match {

struct Outcome {
  enum class Ending : std::uint8_t {
    won,
    lost,
    abandoned,  // everyone left
    stopped,    // by the operator, a script's error, or shutting down a server without storage
  };
  struct Player {
    ParticipantId id = kNobody;
    PlayerId seat = 0;  // the last seat held
    std::string name;
    std::uint8_t colour = 0;
    std::string account;
    bool left = false;  // was kicked, or lost their seat, before the end
    std::vector<game::Stat> stats;
    std::string key_digest;  // of their client's key, if it sent one
  };

  MatchConfig config;
  Ending ending = Ending::won;
  Tick ticks = 0;  // from the start of play
  std::uint32_t wave = 0;
  std::vector<Player> players;  // by id
  std::int64_t epoch = 0;       // at which this server owns the match, in a cluster
  float base_health = 0;
};

[[nodiscard]] inline std::string_view name_of(Outcome::Ending ending) {
  constexpr std::array kNames{"won", "lost", "abandoned", "stopped"};
  return kNames.at(static_cast<std::size_t>(ending));
}

}  // namespace redoubt::match
