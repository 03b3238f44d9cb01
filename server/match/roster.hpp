// A match's participants at one moment.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "server/store/roster_state.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::match {

using game::kNobody;
using game::ParticipantId;

struct Participant : store::Participant {
  bool connected = false;  // implies seated
  bool ready = false;
  bool owns_entities = false;
  // These two are unset until the next Seating::note_time().
  std::optional<Clock::time_point> away_since;
  std::optional<Clock::time_point> idle_since;
  Clock::time_point reconnect_limit_at;  // reconnect rate limit; each adds kReturnPeriod

  // Whether other players see this participant, which also reserves the name.
  [[nodiscard]] bool is_listed() const { return is_seated() || has_played; }

  void unseat(Status why) {
    status = why;
    connected = ready = false;
    if (why == Status::kicked) token_digest.clear();
  }
};

// The parts of a roster that depend on elapsed time.
struct Presence {
  ParticipantId host = kNobody;
  bool host_is_idle = false;
  bool awaits_return = false;  // a player just disconnected and may be reloading
  // The opener's address, while the opener is absent but expected.
  std::optional<std::string> awaited_network;

  bool operator==(const Presence&) const = default;
};

struct Roster {
  std::vector<Participant> participants;  // by id
  store::Admission admission;
  Presence presence;
  std::size_t spectators = 0;
  std::string rematch_id;

  // These return null if there is no such participant.

  [[nodiscard]] const Participant* find(ParticipantId id) const {
    const auto found = std::ranges::find(participants, id, &Participant::id);
    return found == participants.end() ? nullptr : &*found;
  }
  [[nodiscard]] Participant* find(ParticipantId id) {
    const auto found = std::ranges::find(participants, id, &Participant::id);
    return found == participants.end() ? nullptr : &*found;
  }
  [[nodiscard]] const Participant* in_seat(PlayerId seat) const {
    const auto found = std::ranges::find_if(participants, [&](const Participant& each) {
      return each.is_seated() && each.seat == seat;
    });
    return found == participants.end() ? nullptr : &*found;
  }
  [[nodiscard]] const Participant* host() const { return find(presence.host); }

  [[nodiscard]] std::size_t connected() const {
    return static_cast<std::size_t>(
        std::ranges::count(participants, true, &Participant::connected));
  }
  [[nodiscard]] store::RosterState to_state(const std::string& opener, bool paused) const {
    return {{participants.begin(), participants.end()}, admission, paused, opener, rematch_id};
  }
};

}  // namespace redoubt::match
