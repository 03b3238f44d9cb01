// The small messages that a match sends besides its Welcome and snapshots.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/match/ballot.hpp"
#include "server/match/outcome.hpp"
#include "server/match/room.hpp"

namespace redoubt::match {

struct Notice {
  wire::NoticeKind kind = wire::NoticeKind::Chat;
  PlayerId player = kNoPlayer;
  std::string name;
  std::string text;
  std::optional<Vec3> at;
};

[[nodiscard]] stream::SharedMessage make_answer(std::uint32_t sequence, Tick tick,
                                                const Reply& reply, bool durable);
[[nodiscard]] stream::SharedMessage make_roster(
    const Roster& roster, bool paused, const std::optional<Ballot>& ballot,
    const std::optional<std::vector<Outcome::Player>>& result, Clock::time_point now);
[[nodiscard]] stream::SharedMessage make_notice(const Notice& notice);
[[nodiscard]] stream::SharedMessage make_announcement(const Announcement& announcement,
                                                      Clock::time_point now, bool earlier);
[[nodiscard]] stream::SharedMessage make_seat_state(Tick tick, const game::Bytes& data,
                                                    std::optional<InputTiming> timing);
[[nodiscard]] stream::SharedMessage make_refused_survey(std::uint32_t sequence, const Reply& reply);

}  // namespace redoubt::match
