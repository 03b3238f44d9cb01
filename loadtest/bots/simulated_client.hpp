// One simulated client. It outlasts its sockets and its matches, so its schedule of commands never
// has a gap: a turn that it could not take on time is taken late, and timed from when it was due.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "client/cpp/connection.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/bots/defense/builder.hpp"
#include "loadtest/bots/options.hpp"

namespace redoubt::loadtest {

// What the bots of a run share. One thread runs them all.
struct Trial {
  boost::asio::io_context& io;
  const Options& options;
  Tally tally;  // of the present second
  // From the start of the warm-up to the end. Neither is set until the first bots have joined.
  Clock::time_point start = Clock::time_point::max();
  Clock::time_point end = Clock::time_point::max();
  // By server and map. A survey takes milliseconds, which is too long to repeat for every bot.
  std::map<std::string, std::vector<Site>> sites;
  std::set<std::string> proven;  // the servers that have opened a match
};

enum class Part : std::uint8_t {
  player,
  reconnector,  // a player who keeps dropping its socket, and returning to its seat
  spectator,
  slow_reader,  // a spectator who reads only half of the time
  usher,        // starts a match that has no players and leaves, since a spectator cannot
};

struct Casting {
  int number = 0;  // within the run
  Part part = Part::player;
  bool starts = false;  // sends Start
  double phase = 0;     // of its turns within their period, so that bots do not move in step
};

class Bot {
 public:
  enum class State : std::uint8_t {
    idle,
    joining,  // until its first snapshot
    playing,
    away,  // it lost its socket, and will try again
    leaving,
    failed,
  };

  Bot(Trial& trial, const Url& server, Casting casting)
      : trial_(trial), server_(server), casting_(casting) {}
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  void join(const std::string& match_id);
  // Does all that is due, however late, and leaves once the match or the run is over. Returns when
  // its next turn is due, or `now` while it cannot tell.
  Clock::time_point advance(Clock::time_point now);
  // It leaves as soon as its commands are answered.
  void recall();
  // Gives up on whatever the server still owes it.
  void abandon(Clock::time_point now);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool is_connected() const { return visit_ != nullptr; }
  [[nodiscard]] bool is_between_matches() const { return state_ == State::idle && counted_; }

 private:
  struct Pending {
    Move move;
    Clock::time_point due;
  };

  // What lasts for one match.
  struct Visit {
    std::string match_id;
    std::string token;
    std::unique_ptr<client::Connection> connection;
    client::World world;
    client::Counts counted;
    std::optional<Builder> builder;
    std::optional<Camera> camera;
    std::map<std::uint32_t, Pending> unanswered;  // by sequence
    Clock::time_point dialled;
    Clock::time_point last_snapshot;
    std::string goodbye;
    bool has_played = false;
    bool recalled = false;
    int failed_returns = 0;  // in a row
  };

  // When each habit is next due.
  struct Schedule {
    Clock::time_point turn;
    Clock::time_point look;
    Clock::time_point quirk;  // a reconnection, or a change between reading and not
  };

  [[nodiscard]] bool plays() const;
  [[nodiscard]] bool is_done() const;
  [[nodiscard]] Random random(std::uint64_t purpose) const;
  [[nodiscard]] Clock::duration turn_period() const;
  [[nodiscard]] Schedule first_schedule() const;

  void dial();
  void keep_schedule(Schedule& next, Clock::time_point now);
  void send(Move move, Clock::time_point due);
  void receive(std::span<const std::uint8_t> bytes);
  void welcomed(const wire::Welcome& welcome);
  void saw_snapshot(Clock::time_point now);
  void answered(const wire::Answer& answer, Clock::time_point now);
  void closed(const std::optional<Error>& error);
  void give_up(const std::string& why, Clock::time_point now);

  Trial& trial_;
  const Url& server_;
  Casting casting_;
  State state_ = State::idle;
  std::unique_ptr<Visit> visit_;
  std::optional<Schedule> schedule_;
  std::uint32_t sequence_ = 0;
  bool paused_ = false;
  bool counted_ = false;
};

}  // namespace redoubt::loadtest
