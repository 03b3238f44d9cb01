// The first message that a client gets: its seat, the map and the rules.
#pragma once

#include <memory>
#include <string_view>

#include "protocol/limits.hpp"
#include "server/games/defense/level/level.hpp"
#include "server/games/defense/rules.hpp"
#include "server/stream/broadcaster.hpp"
#include "shared/core/result.hpp"

namespace redoubt::stream {

struct Greeting {
  std::string_view match_id;
  PlayerId player = kNoPlayer;  // kNoPlayer for a spectator
  std::string_view invite_url;
  defense::Difficulty difficulty = defense::Difficulty::normal;
  std::string_view token;
  std::uint32_t last_sequence = 0;
};

// Fails if the map is so detailed that the message would pass wire::kMaxServerMessageBytes.
[[nodiscard]] Result<SharedMessage> make_welcome(const defense::Level& level, const defense::Rules& rules,
                                                 const Greeting& greeting);
// The same message, with the map as its tail. All Welcomes to one level share that tail, which is
// encoded at the first call and kept while the level lives. Any thread may call it.
[[nodiscard]] Result<SplitMessage> make_split_welcome(
    const std::shared_ptr<const defense::Level>& level, const defense::Rules& rules,
    const Greeting& greeting);

}  // namespace redoubt::stream
