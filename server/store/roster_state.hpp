// A match's participants, bans, lock and pause, as they are saved across restarts.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/game/command.hpp"

namespace redoubt::stored {
struct RosterState;
}  // namespace redoubt::stored

namespace redoubt::store {

using game::kNobody;
using game::ParticipantId;

// A client's identity, as given or established when it joins.
struct Identity {
  std::string name;
  std::uint8_t colour = 255;
  std::string token_digest;
  std::string key_digest;  // of its client key, if it has one
  std::string account;     // empty for a guest
  std::string network;     // where it last came from
  bool name_is_fixed = false;

  bool operator==(const Identity&) const = default;
};

struct Participant : Identity {
  enum class Status : std::uint8_t {
    seated,
    left,     // lost their seat by staying away, and may take another
    kicked,   // token revoked
    invited,  // had a seat in the previous match, and has not joined yet
  };

  ParticipantId id = kNobody;
  Status status = Status::seated;
  PlayerId seat = kNoPlayer;  // current or last seat
  bool has_played = false;    // had a seat after the start

  [[nodiscard]] bool is_seated() const { return status == Status::seated; }

  bool operator==(const Participant&) const = default;
};

// Keeps a kicked person out of the match.
struct MatchBan {
  std::vector<std::string> identifiers;  // "name ada", "network 192.0.2.7", "account 41"
  wire::Farewell farewell = wire::Farewell::Kicked;
  std::string message;

  bool operator==(const MatchBan&) const = default;
};

// The state that decides who may join, and as which participant.
struct Admission {
  std::vector<MatchBan> bans;  // oldest first
  bool locked = false;
  ParticipantId last_id = kNobody;
  // The first to join who has this identifier, or the very first if it is empty, is the opener.
  std::string opener_identifier;
  ParticipantId opener_id = kNobody;

  bool operator==(const Admission&) const = default;
};

struct RosterState {
  std::vector<Participant> participants;  // by id
  Admission admission;
  bool paused = false;
  std::string opener;  // the network that the match counts against, if any
  std::string rematch_id;
  // Each participant's highest command sequence at the time they last lost a seat.
  std::map<ParticipantId, std::uint32_t> last_sequences;

  bool operator==(const RosterState&) const = default;
};

[[nodiscard]] flatbuffers::Offset<stored::RosterState> write_roster_state(
    flatbuffers::FlatBufferBuilder& builder, const RosterState& roster_state);
// Reads every format version. Returns nullopt if the data is invalid.
[[nodiscard]] std::optional<RosterState> read_roster_state(const stored::RosterState& stored,
                                                           std::size_t record_bytes);

}  // namespace redoubt::store
