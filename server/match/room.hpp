// The one place where the I/O thread and a match's tick meet: seats, the inbox, and the latest
// status. Every method takes a short lock, and none touches the world.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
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
#include "server/match/seating.hpp"
#include "server/match/tracer.hpp"
#include "server/stream/broadcaster.hpp"

namespace redoubt::match {

inline constexpr std::size_t kMaxSpectators = 1000;
// For each client. Commands pile up only while the match is being set up, or has stalled.
inline constexpr std::size_t kMaxWaitingCommands = 512;

// The way back to a client. Any thread may call it, and it never blocks.
class Link : public stream::MessageSink {
 public:
  virtual void dismiss(wire::Farewell reason, std::string_view why) = 0;
  [[nodiscard]] virtual std::optional<std::chrono::microseconds> round_trip() const { return {}; }
};

using ClientId = std::uint64_t;

struct Client {
  std::shared_ptr<Link> link;
  std::string name;
  bool spectator = false;
  std::string site_url;  // where friends reach this server, with its last slash
  std::uint8_t colour = kAnyColour;
  std::string token;  // of their seat; a newcomer is given one on entering
  std::string network;
  std::string account;
  std::string client_key;
  bool name_is_fixed = false;
};

// A verified ClientMessage whose body is a Preview.
using PreviewMessage = game::Bytes;

// All that has come since the last tick, which takes it in this order.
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
    ParticipantId participant = kNobody;  // who still has that seat
  };

  std::vector<Arrival> arrivals;
  // These three hold the latest of each client.
  std::map<ClientId, stream::View> views;
  std::map<ClientId, PreviewMessage> previews;
  std::map<ClientId, bool> inspections;
  std::vector<Command> commands;
  std::vector<ClientId> departures;
  std::optional<Roster> roster;  // if it has changed
  // These four are from whoever runs the server.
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
  float cost_ms = 0;             // a decaying mean of its ticks' wall time
  std::uint64_t late_ticks = 0;  // skipped ones too
  bool awaits_players = false;   // it was recovered, and none of them has returned
};

// What a match is made from.
struct MatchConfig {
  std::string id;
  std::string map;
  std::string rules;
  std::uint64_t seed = 1;
  std::optional<std::uint32_t> enemies;  // held at this number, in place of the waves
  game::Difficulty difficulty = game::Difficulty::normal;
  bool is_private = false;  // found only by its id
  std::string opener;       // the network that it counts against, if any
  std::int64_t opened_unix_s = 0;
  std::string game{game::kDefaultGame};
};

struct Summary {
  MatchConfig config;
  MatchStatus status;
  std::size_t players = 0;  // who are connected
  std::size_t spectators = 0;
  bool locked = false;
  bool is_reserved = false;  // see Seating
  bool was_joined = false;
  std::optional<Clock::duration> empty_for;  // if it was joined, and everyone has left
};

// One who is connected.
struct ClientInfo {
  ClientId id = 0;
  ParticipantId participant = kNobody;  // for a player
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
  // Whether it was closed for being empty.
  [[nodiscard]] bool was_abandoned() const;
  // What enter() would decide now.
  [[nodiscard]] tl::expected<Placement, Rejection> place(const Client& client) const;
  // Empty until there is one.
  [[nodiscard]] std::string rematch_id() const;
  [[nodiscard]] Roster roster() const;
  [[nodiscard]] store::RosterState roster_state() const {
    return roster().to_state(config_.opener, false);
  }
  [[nodiscard]] std::vector<ClientInfo> clients() const;

  // The clients' side. Once one has been kicked or replaced, their calls do nothing.

  // A token returns its holder to their seat, in the place of their last connection. A client who
  // finds no place is dismissed, and gets no id. After the end, a newcomer is a spectator.
  [[nodiscard]] std::optional<ClientId> enter(Client client);
  [[nodiscard]] bool has_seat(ClientId id) const;
  void leave(ClientId id);
  void set_view(ClientId id, stream::View view);
  void preview(ClientId id, PreviewMessage message);
  void inspect(ClientId id, bool on);
  // Returns the roster state that the rematch starts with. From then on, players kick nobody here.
  store::RosterState name_rematch(std::string id);
  // False if too many of this client's commands are waiting.
  [[nodiscard]] bool post(ClientId id, std::uint32_t sequence, const Action& action);

  // The side of whoever runs the server.

  // These two dismiss someone, void their token and ban them from this match. False if there is no
  // such connection, or no such participant who has not been kicked.
  bool kick_client(ClientId id, const Kick& kick);
  bool kick(ParticipantId id, const Kick& kick);
  void add_ban(store::MatchBan ban);
  // Removes whatever they have placed in the world, unless the match is over.
  void retract(ParticipantId id);
  void announce(const Announcement& announcement);
  // The report comes once, on any thread: with fewer ticks, if the match stops ticking.
  void trace(std::size_t ticks, Tracer::Report report);
  // Dismisses everyone, now and from now on.
  void close(std::string_view why);
  // Calls back once, on any thread: with true when all that has been done to this match so far
  // would outlive a power cut.
  void when_saved(Saved saved);

  // The match's side.

  // True if someone is here, or has left inbox. It hands over the tracers that have come.
  [[nodiscard]] bool poll_activity(Clock::time_point now, std::list<Tracer>& tracers);
  [[nodiscard]] Inbox collect();
  // These show in the next inbox's roster. The first two do nothing once the player has left.
  void set_ready(ClientId id, bool ready);
  [[nodiscard]] Reply set_profile(ClientId id, const Profile& profile);
  void set_locked(bool locked);
  // As the players or their host have decided. Nothing changes if it is refused.
  [[nodiscard]] Reply expel(ParticipantId id, const Kick& kick);
  // See Seating.
  void begin_play(std::span<const ParticipantId> players);
  void report_owners(std::span<const ParticipantId> owners);
  void report(const MatchStatus& status);
  // Does nothing, and says so, if someone has just come in.
  [[nodiscard]] bool close_if_empty();
  // The match has gone. `saved` says that no restart brings it back.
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
  // Null if they have gone.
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
  std::optional<bool> removal_saved_;
};

}  // namespace redoubt::match
