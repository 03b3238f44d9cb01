// What a client's Command can ask: a move in the game, or something of the people round it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/games/defense/commands.hpp"

namespace redoubt::match {

inline constexpr std::uint8_t kColours = 8;
inline constexpr std::uint8_t kAnyColour = 255;

// Only these reach the game, and so its hash.
using Move = decltype(defense::Command::action);

struct Ready {
  bool ready = true;
};

struct Profile {
  std::string name;                  // empty to keep it
  std::uint8_t colour = kAnyColour;  // kept, if this is taken or not in the palette
};

struct Chat {
  std::string text;
};

struct Ping {
  Vec3 at{};
};

struct Vote {
  wire::Motion motion = wire::Motion::Pause;
  PlayerId player = 0;  // who would be kicked
  bool yes = true;
  defense::ParticipantId participant = defense::kNobody;  // who must be in that seat
};

struct Rematch {};

struct Lock {
  bool locked = true;
};

using Action = std::variant<Move, Ready, Profile, Chat, Ping, Vote, Rematch, Lock>;

// What an Answer says. A refusal's reason is a constant.
struct Reply {
  wire::Refusal refusal = wire::Refusal::Accepted;
  std::string_view reason;
  EntityId structure = kNoEntity;
};

// The command's action must be there, of a known type, and with its enums in range.
[[nodiscard]] Action action_of(const wire::Command& command);
// It must have a build.
[[nodiscard]] std::vector<defense::Build> builds_of(const wire::Preview& preview);

}  // namespace redoubt::match
