// Keeps a match's roster: gives participants their seats, names and colours, takes seats back, and
// picks the host.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "server/match/actions.hpp"
#include "server/match/admission.hpp"
#include "server/match/match_bans.hpp"
#include "server/match/roster.hpp"

namespace redoubt::match {

// A player away for less than this may be reloading, so they stay host, delay the start and keep
// their lobby seat.
inline constexpr std::chrono::seconds kReturnGrace{10};
// After this long away, a player's seat in a running match may go to a newcomer if no other is
// free. In the lobby, a player who has built something keeps their seat this long.
inline constexpr std::chrono::minutes kSeatReserve{2};
// After this long without a message from the host, any player may start the match.
inline constexpr std::chrono::minutes kHostIdleTime{1};
// Reconnects are rate-limited: each costs the update a Welcome and resets the chat limit.
inline constexpr std::chrono::milliseconds kReturnPeriod{200};
inline constexpr int kReturnBurst = 20;
// Limit on participants who lost their seat before playing. The oldest are dropped first.
inline constexpr std::size_t kMaxUnlisted = 32;

enum class MatchState : std::uint8_t { lobby, running, paused, ended };

// The reason given to a kicked client.
struct Kick {
  wire::Farewell farewell = wire::Farewell::Kicked;
  std::string message;
  // The addresses of the host and the opener are never banned. Another player's address is banned
  // only when the host kicks.
  bool by_the_host = false;
};

class Seating {
 public:
  Seating(const store::RosterState& roster_state, std::size_t seats, bool is_private);

  // No seat expires while `kept` is true. Returns whether the roster changed.
  bool note_time(Clock::time_point now, bool kept);
  void set_state(MatchState state) { state_ = state; }

  [[nodiscard]] AdmissionRules rules() const;
  // Applies a placement. Returns null and changes nothing if the client reconnects too often.
  [[nodiscard]] const Participant* seat(const store::Identity& client, const Placement& placement);
  void disconnect(ParticipantId id);
  void note_activity(ParticipantId id) { at(id).idle_since.reset(); }

  void set_ready(ParticipantId id, bool ready) { at(id).ready = ready; }
  // Nothing changes if it is refused.
  [[nodiscard]] Reply set_profile(ParticipantId id, const Profile& profile);
  void set_locked(bool locked) { roster_.admission.locked = locked; }
  void set_rematch(std::string id) { roster_.rematch_id = std::move(id); }
  void set_owners(std::span<const ParticipantId> owners);
  void forget_entities(ParticipantId id);
  // `players` are the game's players. Any other disconnected participant loses their seat. Returns
  // whether the roster changed.
  bool begin_play(std::span<const ParticipantId> players);

  // Revokes the participant's seat and token and bans them, including the name they joined with.
  void kick(ParticipantId id, const Kick& kick, const std::string& joined_name);
  void ban(const store::Identity& who, const Kick& kick, const std::string& joined_name);
  void add_ban(store::MatchBan ban) { match::add_ban(roster_.admission.bans, std::move(ban)); }

  // Returns `wish`, made unique among the listed participants.
  [[nodiscard]] std::string free_name(const std::string& wish, ParticipantId asker) const;
  // Whether every seat is taken or reserved for a recently invited participant.
  [[nodiscard]] bool is_reserved() const;
  // The rematch's roster: this match's players as invitees, with its opener, lock and bans.
  [[nodiscard]] store::RosterState rematch_roster() const;
  [[nodiscard]] const Roster& roster() const { return roster_; }

 private:
  [[nodiscard]] Participant& at(ParticipantId id);
  [[nodiscard]] bool is_taken(const std::string& key, ParticipantId asker) const;
  [[nodiscard]] Clock::duration time_away(const Participant& participant) const;
  [[nodiscard]] bool is_expired(const Participant& participant) const;
  [[nodiscard]] std::optional<std::string> awaited_network() const;
  [[nodiscard]] std::optional<std::string> home_network() const;
  [[nodiscard]] Participant& add_participant(const store::Identity& newcomer);
  void assign_colour(Participant& participant, std::uint8_t wish);
  bool release_lobby_seats();
  void forget_unlisted();
  void update_presence();

  Roster roster_;
  std::size_t seats_;
  bool is_private_;
  std::string opener_network_;
  MatchState state_ = MatchState::lobby;
  bool has_begun_ = false;
  bool kept_ = false;
  Clock::time_point now_;
  std::optional<Clock::time_point> last_kept_;
};

}  // namespace redoubt::match
