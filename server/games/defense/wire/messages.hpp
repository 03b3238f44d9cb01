// Tower defense's part of the messages that a server sends, besides what changes in every
// snapshot.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "protocol/messages_generated.h"
#include "server/games/defense/build_preview.hpp"
#include "server/stream/welcome.hpp"

namespace redoubt::defense {

[[nodiscard]] wire::Refusal to_wire(Refusal refusal);
// Returns nullopt unless the code maps to exactly one cause.
[[nodiscard]] std::optional<Refusal> cause_of(wire::Refusal code);

[[nodiscard]] stream::MapInfo map_info(const Level& level);
[[nodiscard]] flatbuffers::Offset<wire::RulesInfo> write_rules(
    flatbuffers::FlatBufferBuilder& builder, const Rules& rules, Difficulty difficulty);
[[nodiscard]] flatbuffers::Offset<wire::Mode> write_mode(flatbuffers::FlatBufferBuilder& builder,
                                                         const Display& display);
[[nodiscard]] stream::SharedMessage make_survey(std::uint32_t sequence, const Survey& survey);

}  // namespace redoubt::defense
