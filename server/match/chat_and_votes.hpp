// Handles the commands that are not moves: names, readiness, chat, pings, votes and the
// lock. None of it touches the game's state. The tick calls it, and sends its messages.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "server/match/ballot.hpp"
#include "server/match/messages.hpp"
#include "server/match/outcome.hpp"
#include "server/match/room.hpp"

namespace redoubt::match {

// Play then resumes automatically, so that an absent player cannot pause a match for ever.
inline constexpr std::chrono::minutes kMaxPauseTime{5};
// Shared by all of a match's spectators, since each line is sent to every one of them.
inline constexpr std::size_t kSpectatorLinesPerSecond = 5;
// For each seat. The game's further notices in that second are dropped.
inline constexpr std::size_t kGameNoticesPerSecond = 25;

struct ClientRef {
  ClientId id = 0;
  PlayerId seat = kNoPlayer;
  ParticipantId participant = kNobody;
  std::string name;  // spectators only
};

class ChatAndVotes {
 public:
  ChatAndVotes(Room& room, Vec2 map_size_m) : room_(room), map_size_m_(map_size_m) {}

  // Call these in this order on each update.

  void begin_tick(const std::optional<Roster>& new_roster, const game::Status& status,
                  Clock::time_point now);
  // Blocks kicks while a recovered match waits for its players.
  void keep_seats(bool kept) { seats_are_kept_ = kept; }
  [[nodiscard]] Reply handle(const ClientRef& client, const Ready& ready);
  [[nodiscard]] Reply handle(const ClientRef& client, const Profile& profile);
  [[nodiscard]] Reply handle(const ClientRef& client, const Chat& chat);
  [[nodiscard]] Reply handle(const ClientRef& client, const Ping& ping);
  [[nodiscard]] Reply handle(const ClientRef& client, const Vote& vote);
  [[nodiscard]] Reply handle(const ClientRef& client, const Rematch& rematch);
  [[nodiscard]] Reply handle(const ClientRef& client, const Lock& lock);
  // Returns a refusal if the move must not reach the game.
  [[nodiscard]] std::optional<Reply> check(const ClientRef& client, const Move& move) const;
  void on_leave(const ClientRef& client);
  void broadcast(const Announcement& announcement);
  void broadcast(const std::string& game_message);
  // Closes the vote, if it has been decided.
  void end_tick();
  // Broadcasts the game's notice about this client's move.
  void announce(const ClientRef& client, const game::Notice& notice);
  // Call when the match ends. Every later Roster includes the result.
  void set_result(std::vector<Outcome::Player> result);
  // Returns the messages to broadcast: a Roster if it changed, then the notices.
  [[nodiscard]] std::vector<stream::SharedMessage> take_messages(bool awaits_players);

  // For a match that was paused when it was saved.
  void start_paused() { pause_is_due_ = true; }

  [[nodiscard]] const Roster& roster() const { return roster_; }
  // Whether take_messages() would give a Roster.
  [[nodiscard]] bool roster_has_changed() const { return roster_changed_; }
  [[nodiscard]] bool has_seat(const ClientRef& client) const;
  [[nodiscard]] bool paused() const { return paused_since_.has_value(); }
  // Returns a connected player if the match has not started and all players are ready.
  [[nodiscard]] std::optional<PlayerId> starter() const;

 private:
  [[nodiscard]] Reply open_ballot(const ClientRef& client, const Vote& vote);
  [[nodiscard]] tl::expected<const Participant*, Reply> target_of(const ClientRef& client,
                                                                  const Vote& vote) const;
  [[nodiscard]] bool can_kick_without_vote(const ClientRef& client) const;
  [[nodiscard]] Reply kick_as_host(const ClientRef& client, const Vote& vote);
  Reply expel(ParticipantId target, const Kick& kick);
  void carry_out(const Ballot& ballot);
  void post(wire::NoticeKind kind, const ClientRef& client, std::string text,
            std::optional<Vec3> at = {});
  [[nodiscard]] const std::string& name_of(const ClientRef& client) const;

  Room& room_;
  Vec2 map_size_m_;
  game::Status status_;
  Clock::time_point now_;
  Roster roster_;
  std::optional<Ballot> ballot_;
  std::optional<std::vector<Outcome::Player>> result_;
  std::optional<Clock::time_point> paused_since_;
  Clock::time_point second_began_;
  std::size_t spectator_lines_ = 0;                          // in that second
  std::array<std::size_t, game::kMaxSeats> game_notices_{};  // in that second, by seat
  bool pause_is_due_ = false;
  bool roster_changed_ = false;
  bool awaits_players_ = false;  // as sent in the last Roster
  bool seats_are_kept_ = false;
  std::vector<stream::SharedMessage> notices_;
};

}  // namespace redoubt::match
