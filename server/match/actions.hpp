// The actions a client's Command can carry: a game move, chat, a vote and so on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "server/game/game.hpp"
#include "server/match/input_queue.hpp"

namespace redoubt::match {

// A match with more seats has as many colours.
inline constexpr std::size_t kLeastColours = 8;
inline constexpr std::uint8_t kAnyColour = 255;

// Only moves reach the game, so only they affect its state hash.
using Move = std::variant<game::Start, game::Action>;

struct Ready {
  bool ready = true;
};

struct Profile {
  std::string name;                  // empty to keep it
  std::uint8_t colour = kAnyColour;  // ignored if taken or not in the palette
};

struct Chat {
  std::string text;
};

struct Ping {
  Vec3 at{};
};

struct Vote {
  wire::Motion motion = wire::Motion::Pause;
  PlayerId player = 0;  // the seat to kick
  bool yes = true;
  game::ParticipantId participant = game::kNobody;  // the participant expected in that seat
};

struct Rematch {};

struct Lock {
  bool locked = true;
};

using Action = std::variant<Move, Ready, Profile, Chat, Ping, Vote, Rematch, Lock>;

// The contents of an Answer. `reason` must be a string constant.
struct Reply {
  wire::Refusal refusal = wire::Refusal::Accepted;
  std::string_view reason;
  EntityId entity = kNoEntity;
};

inline constexpr Reply kNotAPlayer{wire::Refusal::NotAPlayer, "Only players can give commands."};

// The command's action must be present, with its enums in range. Returns nullopt if the action
// belongs to another game.
[[nodiscard]] std::optional<Action> action_of(const wire::Command& command,
                                              const game::GameType& game);
// Returns nullopt unless the data has the size that the game takes.
[[nodiscard]] std::optional<StampedInput> input_of(const wire::Input& input,
                                                   const game::GameType& game);

}  // namespace redoubt::match
