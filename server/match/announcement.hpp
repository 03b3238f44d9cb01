// A line from whoever runs the server. It stands for a time, and those who join meanwhile get it.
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

  std::string text;  // for a drain, what follows the time that is left
  Clock::time_point until;
  Kind kind = Kind::message;
};

// The latest of each kind.
using StandingAnnouncements = std::map<Announcement::Kind, Announcement>;

}  // namespace redoubt::match
