// One simulated client. It outlasts its matches, so its schedule of commands never has a gap.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "client/cpp/connection.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/options.hpp"
#include "loadtest/report.hpp"
#include "loadtest/tactics.hpp"

namespace redoubt::loadtest {

inline constexpr std::chrono::seconds kTurnPeriod{1};

// What the bots of a run share. One thread runs them all.
struct Trial {
  boost::asio::io_context& io;
  const Options& options;
  Report report;
  // The measured stretch. Neither is set until every bot has joined.
  Clock::time_point start = Clock::time_point::max();
  Clock::time_point end = Clock::time_point::max();
};

enum class Part : std::uint8_t {
  player,
  spectator,
  usher,  // starts a match that has no players and leaves, since a spectator cannot
};

struct Casting {
  int number = 0;  // within the run
  Part part = Part::player;
  bool starts = false;       // sends Start
  Clock::duration offset{};  // of its turns within the period, so that bots do not move in step
};

class Bot {
 public:
  enum class State : std::uint8_t { idle, joining, in_match, leaving, failed };

  Bot(Trial& trial, Casting casting) : trial_(trial), casting_(casting) {}
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  void join(const Url& server, const std::string& match_id);
  // Takes every turn that is due, however late, and leaves once the match or the run is over.
  void advance(Clock::time_point now);
  // Gives up on whatever the server still owes it.
  void abandon(Clock::time_point now);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool is_between_matches() const { return state_ == State::idle && counted_; }

 private:
  // What lasts for one match.
  struct Visit {
    std::unique_ptr<client::Connection> connection;
    client::World world;
    std::optional<Builder> builder;
    std::optional<Camera> camera;
    std::map<std::uint32_t, Clock::time_point> unanswered;  // when each command was due
    std::optional<std::uint32_t> unanswered_start;
    std::optional<Clock::time_point> last_snapshot;
    std::string goodbye;
  };

  [[nodiscard]] bool has_seen_the_end() const;
  [[nodiscard]] Clock::time_point next_turn() const;
  void take_turn(Clock::time_point due);
  void receive(std::span<const std::uint8_t> bytes);
  void welcomed(const wire::Welcome& welcome);
  void answered(const wire::Answer& answer, Clock::time_point now);
  void note_gap(Clock::time_point now);
  void closed(const std::optional<Error>& error);
  void end_visit(State next);

  Trial& trial_;
  Casting casting_;
  State state_ = State::idle;
  std::unique_ptr<Visit> visit_;
  std::uint32_t sequence_ = 0;
  std::int64_t turns_ = 0;
  bool counted_ = false;
};

}  // namespace redoubt::loadtest
