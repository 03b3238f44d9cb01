// The one place where the I/O thread and a match's tick meet: seats, the inbox, and the latest
// standing. Every method takes a short lock, and none touches the world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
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

namespace redoubt::match {

inline constexpr std::size_t kMaxSpectators = 1000;
// For each visitor. Commands pile up only while the match is being set up, or has stalled.
inline constexpr std::size_t kMaxWaitingCommands = 512;
// Beyond this the oldest are forgotten.
inline constexpr std::size_t kMaxBarredNames = 64;

// The way back to a client. Any thread may call it, and it never blocks.
class Link : public Outlet {
 public:
  virtual void dismiss(wire::Farewell reason, std::string_view why) = 0;
};

using VisitorId = std::uint64_t;

struct Visitor {
  std::shared_ptr<Link> link;
  std::string name;
  bool spectator = false;
  std::string site_url;  // where friends reach this server, with its last slash
  std::uint8_t colour = kAnyColour;
};

struct Seat {
  std::string name;
  bool connected = false;
  std::uint8_t colour = kAnyColour;  // no two seats have the same
  bool ready = false;
};

struct Roster {
  std::vector<Seat> seats;  // by PlayerId
  std::size_t spectators = 0;
  std::string rematch_id;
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
};

enum class Stage : std::uint8_t { lobby, running, paused, ended };

[[nodiscard]] std::string_view name_of(Stage stage);

struct Standing {
  Stage stage = Stage::lobby;
  Tick tick = 0;
  game::Census census;
  std::uint32_t wave = 0;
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
};

struct Summary {
  Plan plan;
  Standing standing;
  std::size_t players = 0;  // who are connected
  std::size_t spectators = 0;
};

class Room {
 public:
  explicit Room(Plan plan);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] bool is_closed() const;
  // Whether someone was voted out under this name.
  [[nodiscard]] bool bars(const std::string& name) const;
  // Empty until there is one.
  [[nodiscard]] std::string rematch_id() const;

  // The visitors' side.

  // A player takes a vacant seat before a new one, and of those one left under the same name.
  // A visitor who finds no place is dismissed, and gets no id.
  [[nodiscard]] std::optional<VisitorId> enter(Visitor visitor);
  void leave(VisitorId id);
  void look(VisitorId id, View view);
  void preview(VisitorId id, const Preview& preview);
  void inspect(VisitorId id, bool on);
  void name_rematch(std::string id);
  // False if too many of this visitor's commands are waiting.
  [[nodiscard]] bool post(VisitorId id, std::uint32_t sequence, const Action& action);

  // The match's side.

  // Someone is here, or has left mail.
  [[nodiscard]] bool is_occupied() const;
  [[nodiscard]] Mail collect();
  // These three show in the next mail's roster. The first two do nothing once the player has left.
  void set_ready(VisitorId id, bool ready);
  // False, and nothing changes, if the name is barred or another connected player has it.
  [[nodiscard]] bool set_profile(VisitorId id, const Profile& profile);
  // Bars the name. If its bearer is still in the seat, they are dismissed, and the name that they
  // came under is barred too.
  void expel(PlayerId seat, const std::string& name);
  void report(const Standing& standing);
  // Dismisses everyone, now and from now on.
  void close(std::string_view why);
  // Does nothing, and says so, if someone has just come in.
  [[nodiscard]] bool close_if_empty();

 private:
  struct Member {
    std::shared_ptr<Link> link;
    PlayerId seat = kNoPlayer;
    std::string first_name;
    std::size_t waiting_commands = 0;
  };

  [[nodiscard]] std::optional<PlayerId> take_seat(const Visitor& visitor);
  void paint(Seat& seat, std::uint8_t wish);
  [[nodiscard]] bool is_barred(const std::string& name) const;
  [[nodiscard]] std::size_t players() const;

  const Plan plan_;
  mutable std::mutex mutex_;
  std::vector<Seat> seats_;
  std::map<VisitorId, Member> members_;
  VisitorId last_id_ = 0;
  std::deque<std::string> barred_;  // in lower case
  std::string rematch_id_;
  bool roster_changed_ = false;
  Mail mail_;
  Standing standing_;
  bool closed_ = false;
};

}  // namespace redoubt::match
