// Rally's own bytes in inputs, commands, the Welcome and a seat's state. See protocol/rally.fbs.
#pragma once

#include <optional>

#include "server/games/rally/world.hpp"

namespace redoubt::rally {

inline constexpr std::size_t kInputBytes = 3;

enum class Verb : std::uint8_t { horn, switch_team };

// Any bytes give controls within their ranges. Those of the wrong length give none.
[[nodiscard]] Controls read_controls(game::ByteView input);
[[nodiscard]] game::Bytes write_controls(const Controls& controls);
[[nodiscard]] std::optional<Verb> read_verb(game::ByteView command);

[[nodiscard]] game::Bytes write_setup(const Setup& setup);
// Empty if the seat has no car.
[[nodiscard]] game::Bytes write_own_car(const State& state, PlayerId seat,
                                        const RadarPicture& radar);

}  // namespace redoubt::rally
