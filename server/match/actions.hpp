// What a client's Command can ask: a move in the game, or chat, a vote and the like.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "server/game/game.hpp"

namespace redoubt::match {

inline constexpr std::uint8_t kColours = 8;
inline constexpr std::uint8_t kAnyColour = 255;

// Only these reach the game, and so its hash.
using Move = std::variant<game::Start, game::Action>;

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
  game::ParticipantId participant = game::kNobody;  // who must be in that seat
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
  EntityId entity = kNoEntity;
};

inline constexpr Reply kNotAPlayer{wire::Refusal::NotAPlayer, "Only players can give commands."};

// The command's action must be there, with its enums in range. Nothing if it is of another game.
[[nodiscard]] std::optional<Action> action_of(const wire::Command& command,
                                              const game::GameType& game);

}  // namespace redoubt::match
