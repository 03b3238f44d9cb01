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

// One who has been away for less may be reloading: they stay the host, hold up the start, and keep
// their seat in the lobby.
inline constexpr std::chrono::seconds kReturnGrace{10};
// In play, a seat may then go to a newcomer who finds no other. In the lobby, one who has built
// something keeps their seat this long.
inline constexpr std::chrono::minutes kSeatReserve{2};
// After this long without a message from the host, any player may start the match.
inline constexpr std::chrono::minutes kHostIdleTime{1};
// Each return costs the tick a Welcome, and brings a fresh allowance of chat.
inline constexpr std::chrono::milliseconds kReturnPeriod{200};
inline constexpr int kReturnBurst = 20;
// Of those who lost their seats before they had played. Beyond this the earliest are forgotten.
inline constexpr std::size_t kMaxUnlisted = 32;

enum class MatchState : std::uint8_t { lobby, running, paused, ended };

// Why someone is removed, as they are told.
struct Kick {
  wire::Farewell farewell = wire::Farewell::Kicked;
  std::string message;
  // The host's address and the opener's are never barred. Another player's is, but only by the
  // host's kick.
  bool by_the_host = false;
};

class Seating {
 public:
  Seating(const store::RosterState& roster_state, bool is_private);

  // While seats are `kept`, none is lost. Returns whether the roster has changed.
  bool note_time(Clock::time_point now, bool kept);
  void set_state(MatchState state) { state_ = state; }

  [[nodiscard]] AdmissionRules rules() const;
  // Carries out a placement in a seat. Null, and nothing changes, if they have returned too often.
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
  // `players` are those whom the game has. Anyone else who is away loses their seat. Returns
  // whether the roster has changed.
  bool begin_play(std::span<const ParticipantId> players);

  // Takes away their seat and token, and bans them, also under the name that they came with.
  void kick(ParticipantId id, const Kick& kick, const std::string& first_name);
  void ban(const store::Identity& who, const Kick& kick, const std::string& first_name);
  void add_ban(store::MatchBan ban) { match::add_ban(roster_.admission.bans, std::move(ban)); }

  // Made different from every listed participant's.
  [[nodiscard]] std::string free_name(const std::string& wish, ParticipantId asker) const;
  // Whether every seat is taken, or is wanted by someone who was invited not long ago.
  [[nodiscard]] bool is_reserved() const;
  // Those who have seats, as guests of the next match, with this one's opener, lock and bans.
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
  bool is_private_;
  std::string opener_network_;
  MatchState state_ = MatchState::lobby;
  bool has_begun_ = false;
  bool kept_ = false;
  Clock::time_point now_;
  std::optional<Clock::time_point> last_kept_;
};

}  // namespace redoubt::match
