// The one place where the I/O thread and a match's tick meet: seats, the inbox, and the latest
// standing. Every method takes a short lock, and none touches the world.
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
#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/game/game.hpp"
#include "server/match/actions.hpp"
#include "server/match/broadcaster.hpp"
#include "server/match/seating.hpp"
#include "server/match/tracer.hpp"

namespace redoubt::match {

inline constexpr std::size_t kMaxSpectators = 1000;
// For each visitor. Commands pile up only while the match is being set up, or has stalled.
inline constexpr std::size_t kMaxWaitingCommands = 512;

// The way back to a client. Any thread may call it, and it never blocks.
class Link : public Outlet {
 public:
  virtual void dismiss(wire::Farewell reason, std::string_view why) = 0;
  [[nodiscard]] virtual std::optional<std::chrono::microseconds> round_trip() const { return {}; }
};

using VisitorId = std::uint64_t;

struct Visitor {
  std::shared_ptr<Link> link;
  std::string name;
  bool spectator = false;
  std::string site_url;  // where friends reach this server, with its last slash
  std::uint8_t colour = kAnyColour;
  std::string token;  // of their seat; a newcomer is given one on entering
  std::string network;
  std::string account;
};

struct Roster {
  std::vector<Seat> seats;  // by PlayerId
  std::size_t spectators = 0;
  std::string rematch_id;
  std::vector<std::string> barred;
};

// Asks what a build would do.
struct Preview {
  std::uint32_t sequence = 0;
  game::Build build;
};

// All that has come since the last tick, which takes it in this order.
struct Mail {
  struct Arrival {
    VisitorId id = 0;
    PlayerId seat = kNoPlayer;
    Visitor visitor;
  };
  struct Order {
    VisitorId from = 0;
    std::uint32_t sequence = 0;
    Action action;
  };

  std::vector<Arrival> arrivals;
  // These three hold the latest of each visitor.
  std::map<VisitorId, View> views;
  std::map<VisitorId, Preview> previews;
  std::map<VisitorId, bool> inspections;
  std::vector<Order> orders;
  std::vector<VisitorId> departures;
  std::optional<Roster> roster;  // if it has changed
  // These three are from the server's host.
  std::vector<PlayerId> retractions;
  std::vector<std::string> announcements;
  std::vector<std::function<void(bool saved)>> save_requests;
};

enum class Stage : std::uint8_t { lobby, running, paused, ended };

[[nodiscard]] std::string_view name_of(Stage stage);

struct Standing {
  Stage stage = Stage::lobby;
  Tick tick = 0;
  game::Census census;
  std::uint32_t wave = 0;
  float cost_ms = 0;             // a decaying mean of its ticks' wall time
  std::uint64_t late_ticks = 0;  // skipped ones too
  bool awaits_players = false;   // it was recovered, and none of them has returned
};

// What a match is made from.
struct Plan {
  std::string id;
  std::string map;
  std::string rules;
  std::uint64_t seed = 1;
  std::optional<std::uint32_t> enemies;  // held at this number, in place of the waves
  game::Difficulty difficulty = game::Difficulty::normal;
  bool is_private = false;  // found only by its id
  std::string opener;       // the network that it counts against, if any
  std::int64_t opened_unix_s = 0;
};

struct Summary {
  Plan plan;
  Standing standing;
  std::size_t players = 0;  // who are connected
  std::size_t spectators = 0;
  bool has_free_seat = true;
};

// One who is connected.
struct Attendance {
  VisitorId id = 0;
  PlayerId seat = kNoPlayer;
  std::string name;
  std::string network;
  std::string account;
  std::optional<std::chrono::microseconds> round_trip;
};

class Room {
 public:
  using Saved = std::function<void(bool saved)>;

  // A recovered match has a company already.
  explicit Room(Plan plan, const store::Company& company = {});

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] bool is_closed() const;
  // Whether they were kicked from this match.
  [[nodiscard]] bool bars(const Visitor& visitor) const;
  // Empty until there is one.
  [[nodiscard]] std::string rematch_id() const;
  [[nodiscard]] std::vector<Seat> seats() const;
  [[nodiscard]] Roster roster() const;
  [[nodiscard]] std::vector<Attendance> attendance() const;

  // The visitors' side. Once one has been kicked or replaced, their calls do nothing.

  // A token returns its holder to their seat, in the place of their last connection. A visitor who
  // finds no place is dismissed, and gets no id.
  [[nodiscard]] std::optional<VisitorId> enter(Visitor visitor);
  void leave(VisitorId id);
  void look(VisitorId id, View view);
  void preview(VisitorId id, const Preview& preview);
  void inspect(VisitorId id, bool on);
  void name_rematch(std::string id);
  // False if too many of this visitor's commands are waiting.
  [[nodiscard]] bool post(VisitorId id, std::uint32_t sequence, const Action& action);

  // The host's side.

  // Their token is void, and they are barred from this match. False if they are not here.
  bool kick(VisitorId id, wire::Farewell reason, std::string_view why);
  // Takes down what was built from that seat. False if there is no such seat, or the match is over.
  bool retract(PlayerId seat);
  void announce(std::string text);
  // The report comes once, on any thread: with fewer ticks, if the match stops ticking.
  void trace(std::size_t ticks, Tracer::Report report);
  // Dismisses everyone, now and from now on.
  void close(std::string_view why);
  // Calls back once, on any thread: with true when all that the host has done to this match so far
  // would outlive a power cut.
  void when_saved(Saved saved);

  // The match's side.

  // True if someone is here, or has left mail. It hands over the tracers that have come.
  [[nodiscard]] bool look_in(Clock::time_point now, std::list<Tracer>& tracers);
  [[nodiscard]] Mail collect();
  // These three show in the next mail's roster. The first two do nothing once the player has left.
  void set_ready(VisitorId id, bool ready);
  // False, and nothing changes, if the name is barred or another connected player has it.
  [[nodiscard]] bool set_profile(VisitorId id, const Profile& profile);
  // As the players voted. It does nothing if the seat has passed to someone of another name.
  void expel(PlayerId seat, const std::string& name);
  void report(const Standing& standing);
  // Does nothing, and says so, if someone has just come in.
  [[nodiscard]] bool close_if_empty();
  // The match has gone. `saved` says that no restart brings it back.
  void report_removal(bool saved);

 private:
  struct Member {
    std::shared_ptr<Link> link;
    PlayerId seat = kNoPlayer;
    store::Tenant as_they_came;
    std::size_t waiting_commands = 0;
  };
  using Members = std::map<VisitorId, Member>;

  [[nodiscard]] Roster make_roster() const;
  [[nodiscard]] Members::iterator member_in(PlayerId seat);
  void see_out(Members::iterator member);
  void throw_out(Members::iterator member, wire::Farewell reason, std::string_view why);

  const Plan plan_;
  mutable std::mutex mutex_;
  Seating seating_;
  Members members_;
  VisitorId last_id_ = 0;
  std::string rematch_id_;
  bool roster_changed_ = false;
  Mail mail_;
  std::list<Tracer> tracers_;
  Standing standing_;
  bool closed_ = false;
  std::optional<bool> removal_saved_;
};

}  // namespace redoubt::match
