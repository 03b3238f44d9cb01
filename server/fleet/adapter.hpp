// Connects the lobby to a fleet: opens ordered matches, closes those that nobody joins, counts the
// rooms in use, and checks that ticks advance. Only the I/O thread calls it.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/host/lobby.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::fleet {

inline constexpr std::chrono::seconds kLongestTick{5};
// A match's first tick may have to wait for maps to be baked.
inline constexpr std::chrono::minutes kLongestSetUp{2};

struct Instructions {
  std::vector<host::MatchRequest> orders;
  bool retire = false;  // open no more matches, and let current ones finish or move
};

struct Occupancy {
  std::vector<std::string> refusals;  // by order; empty for one whose match is open
  std::int64_t rooms = 0;             // in use
  // Since the last sync(): matches opened or taken over, plus orders that opened none.
  std::int64_t claims = 0;
  bool is_ticking = true;
  bool is_closing = false;
  bool is_held = false;  // it is one of a cluster, and has no lease
  // The adapter's caller sets these two.
  bool is_overdue = false;     // a drain has run out of time
  bool is_terminated = false;  // SIGTERM was received
};

class FleetAdapter {
 public:
  // A match that nobody has joined is closed after `patience`.
  FleetAdapter(host::Lobby& lobby, Clock::duration patience);

  [[nodiscard]] Occupancy sync(const Instructions& instructions, Clock::time_point now);

 private:
  struct Watch {
    Clock::time_point opened;
    Clock::time_point advanced;  // when it last ticked, or last did not need to
    Tick tick = 0;
    bool is_stalled = false;
  };

  void serve(const host::MatchRequest& order, Occupancy& occupancy);
  // Returns false if it closed the room.
  [[nodiscard]] bool inspect(match::Room& room, const match::Summary& summary, Watch& watch,
                             Clock::time_point now) const;

  host::Lobby& lobby_;
  Clock::duration patience_;
  std::map<std::string, Watch> watches_;  // by match
};

}  // namespace redoubt::fleet
