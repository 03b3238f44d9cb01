// A message from the operator. Until it expires, clients that join also receive it.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "shared/platform/clock.hpp"

namespace redoubt::match {

inline constexpr std::chrono::minutes kAnnouncementLifetime{15};

struct Announcement {
  enum class Kind : std::uint8_t { message, drain };

  std::string text;  // for a drain, shown after the time remaining
  Clock::time_point until;
  Kind kind = Kind::message;
};

// The latest of each kind.
using StandingAnnouncements = std::map<Announcement::Kind, Announcement>;

}  // namespace redoubt::match
