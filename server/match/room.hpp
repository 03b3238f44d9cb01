// The state shared between the I/O thread and a match's update: seats, inbox and latest status.
// Every method takes a short lock, and none touches the game.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/game/game.hpp"
#include "server/match/actions.hpp"
#include "server/match/announcement.hpp"
#include "server/match/input_queue.hpp"
#include "server/match/link.hpp"
#include "server/match/seating.hpp"
#include "server/match/tracer.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::match {

inline constexpr std::size_t kMaxSpectators = 1000;
// Per client. Commands pile up only while the match is being set up, or has stalled.
inline constexpr std::size_t kMaxWaitingCommands = 512;
// Per client. Past this, the oldest make way.
inline constexpr std::size_t kMaxWaitingInputs = 2 * std::size_t{kMaxInputLead};

using ClientId = std::uint64_t;

struct Client {
  std::shared_ptr<Link> link;
  std::string name;
  bool spectator = false;
  std::string site_url;  // base URL for invitations, with a trailing slash
  std::uint8_t colour = kAnyColour;
  std::string token;  // seat token; a newcomer is given one on entering
  std::string network;
  std::string account;
  std::string client_key;
  bool name_is_fixed = false;
};

// A verified ClientMessage whose body is a Preview.
using PreviewMessage = game::Bytes;

// Everything received since the last update, which processes it in this order.
struct Inbox {
  struct Arrival {
    ClientId id = 0;
    PlayerId seat = kNoPlayer;
    ParticipantId participant = kNobody;
    Client client;
  };
  struct Command {
    ClientId from = 0;
    std::uint32_t sequence = 0;
    Action action;
    PlayerId seat = kNoPlayer;
    ParticipantId participant = kNobody;  // still holds that seat
    Clock::time_point arrived;
  };

  std::vector<Arrival> arrivals;
  // These three keep only each client's latest value.
  std::map<ClientId, stream::View> views;
  std::map<ClientId, PreviewMessage> previews;
  std::map<ClientId, bool> inspections;
  std::map<ClientId, std::deque<StampedInput>> inputs;  // only of players
  std::vector<Command> commands;
  std::vector<ClientId> departures;
  std::optional<Roster> roster;  // if it has changed
  // These four come from the operator.
  std::vector<ParticipantId> retractions;
  std::vector<Announcement> announcements;
  StandingAnnouncements earlier_announcements;  // for the arrivals
  std::vector<std::function<void(bool saved)>> save_requests;
};

[[nodiscard]] std::string_view name_of(MatchState state);

struct MatchStatus {
  MatchState state = MatchState::lobby;
  Tick tick = 0;
  game::Gauges gauges;
  float cost_ms = 0;             // moving average of tick wall time
  std::uint64_t late_ticks = 0;  // includes skipped ticks
  bool awaits_players = false;   // recovered, and no player has returned yet
};

// The settings a match is created with.
struct MatchConfig {
  std::string id;
  std::string map;
  std::string rules;
  std::uint64_t seed = 1;
  std::optional<std::uint32_t> enemies;  // load test: a constant enemy count instead of waves
  game::Difficulty difficulty = game::Difficulty::normal;
  bool is_private = false;  // found only by its id
  std::string opener;       // the network whose quota it counts against, if any
  std::int64_t opened_unix_s = 0;
  std::string game{game::kDefaultGame};
  std::size_t seats = game::kDefaultSeats;
};

struct Summary {
  MatchConfig config;
  MatchStatus status;
  std::size_t players = 0;  // connected players only
  std::size_t spectators = 0;
  bool locked = false;
  bool is_reserved = false;  // see Seating
  bool was_joined = false;
  std::optional<Clock::duration> empty_for;  // if it was joined, and everyone has left
};

// A connected client.
struct ClientInfo {
  ClientId id = 0;
  ParticipantId participant = kNobody;  // kNobody for a spectator
  std::string name;
  std::string network;
  std::string account;
  std::optional<std::chrono::microseconds> round_trip;
};

class Room {
 public:
  using Saved = std::function<void(bool saved)>;

  // A rematch or a recovered match has participants already. Clients' ids follow `last_client`.
  explicit Room(MatchConfig config, store::RosterState roster_state = {}, ClientId last_client = 0);

  [[nodiscard]] const MatchConfig& config() const { return config_; }
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] bool is_closed() const;
  // Whether the room was closed for being empty.
  [[nodiscard]] bool was_abandoned() const;
  // What enter() would decide now.
  [[nodiscard]] tl::expected<Placement, Rejection> place(const Client& client) const;
  // Empty until a rematch is opened.
  [[nodiscard]] std::string rematch_id() const;
  [[nodiscard]] Roster roster() const;
  [[nodiscard]] store::RosterState roster_state() const {
    return roster().to_state(config_.opener, false);
  }
  [[nodiscard]] std::vector<ClientInfo> clients() const;

  // Called on behalf of clients. Calls for a kicked or replaced client do nothing.

  // A token returns its holder to their seat and replaces their previous connection. A rejected
  // client is disconnected and gets no id. After the match ends, newcomers join as spectators.
  [[nodiscard]] std::optional<ClientId> enter(Client client);
  [[nodiscard]] bool has_seat(ClientId id) const;
  void leave(ClientId id);
  void set_view(ClientId id, stream::View view);
  void preview(ClientId id, PreviewMessage message);
  void inspect(ClientId id, bool on);
  void input(ClientId id, StampedInput input);
  // Returns the rematch's initial roster state. From then on, players cannot kick in this match.
  store::RosterState name_rematch(std::string id);
  // False if too many of this client's commands are waiting.
  [[nodiscard]] bool post(ClientId id, std::uint32_t sequence, const Action& action,
                          Clock::time_point now = {});

  // Called on behalf of the operator.

  // These two disconnect the target, revoke their token and ban them from this match. They return
  // false if the target does not exist or was already kicked.
  bool kick_client(ClientId id, const Kick& kick);
  bool kick(ParticipantId id, const Kick& kick);
  void add_ban(store::MatchBan ban);
  // Removes everything the participant has placed in the world, unless the match is over.
  void retract(ParticipantId id);
  void announce(const Announcement& announcement);
  // Calls `report` once, on any thread, with fewer ticks if the match stops ticking.
  void trace(std::size_t ticks, Tracer::Report report);
  // Disconnects every client and refuses new ones.
  void close(std::string_view why);
  // Calls back once, on any thread, with true when all changes to the match so far are durable.
  void when_saved(Saved saved);

  // Called by the match.

  // Returns true if a client is connected or the inbox has work. Moves new tracers to `tracers`.
  [[nodiscard]] bool poll_activity(Clock::time_point now, std::list<Tracer>& tracers);
  // Whether anyone is waiting for an update to answer them.
  [[nodiscard]] bool is_awaited() const;
  [[nodiscard]] Inbox collect();
  // These show in the next inbox's roster. The first two do nothing once the player has left.
  void set_ready(ClientId id, bool ready);
  [[nodiscard]] Reply set_profile(ClientId id, const Profile& profile);
  void set_locked(bool locked);
  // A kick by vote or by the match's host. Nothing changes if it is refused.
  [[nodiscard]] Reply expel(ParticipantId id, const Kick& kick);
  // See Seating.
  void begin_play(std::span<const ParticipantId> players);
  void report_owners(std::span<const ParticipantId> owners);
  void report(const MatchStatus& status);
  // Returns false, leaving the room open, if a client has just joined.
  [[nodiscard]] bool close_if_empty();
  // Disconnects every client, with a farewell after which they try again.
  void interrupt(std::string_view why);
  // Closes the room of a match that goes on elsewhere. Returns false if it was closed for good.
  bool close_to_move();
  // Reports that the match was removed. `saved` means the removal is durable.
  void report_removal(bool saved);

 private:
  struct ClientEntry {
    std::shared_ptr<Link> link;
    PlayerId seat = kNoPlayer;
    ParticipantId participant = kNobody;
    store::Identity identity;
    std::size_t waiting_commands = 0;
  };
  using ClientEntries = std::map<ClientId, ClientEntry>;

  [[nodiscard]] Roster make_roster() const;
  [[nodiscard]] std::size_t spectators() const;
  [[nodiscard]] ClientEntries::iterator connection_of(ParticipantId id);
  // Returns null if the client has left.
  ClientEntry* note_activity(ClientId id);
  void remove_client(ClientEntries::iterator entry);
  void kick_participant(ParticipantId id, const Kick& kick);

  const MatchConfig config_;
  mutable std::mutex mutex_;
  Seating seating_;
  ClientEntries clients_;
  ClientId last_id_ = 0;
  bool was_joined_ = false;
  Clock::time_point now_;
  std::optional<Clock::time_point> empty_since_;
  StandingAnnouncements announcements_;
  bool roster_changed_ = false;
  Inbox inbox_;
  std::list<Tracer> tracers_;
  MatchStatus status_;
  bool closed_ = false;
  bool abandoned_ = false;
  bool has_moved_ = false;
  std::optional<bool> removal_saved_;
};

}  // namespace redoubt::match
