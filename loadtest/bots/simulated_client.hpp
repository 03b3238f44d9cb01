// One simulated client. It lives across reconnections and matches, so its command schedule has no
// gaps: a command that could not be sent on time is sent late, and timed from when it was due.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "client/cpp/connection.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/bots/backoff.hpp"
#include "loadtest/bots/bot.hpp"
#include "loadtest/bots/browser.hpp"
#include "loadtest/bots/camera.hpp"
#include "loadtest/bots/history_recorder.hpp"
#include "loadtest/bots/run_context.hpp"

namespace redoubt::loadtest {

enum class Role : std::uint8_t {
  player,
  reconnector,  // a player who keeps dropping its socket, and returning to its seat
  spectator,
  slow_reader,  // a spectator who reads only half of the time
  starter,      // starts a match that has no players and leaves, since a spectator cannot
};

struct ClientSpec {
  int number = 0;  // within the run
  Role role = Role::player;
  bool starts = false;  // sends Start
  double phase = 0;     // offset within the command period, so that clients do not send in step
  bool is_browser = false;
};

class SimulatedClient {
 public:
  enum class State : std::uint8_t {
    idle,
    joining,  // until its first snapshot
    playing,
    disconnected,  // it lost its socket, and will try again
    leaving,
    failed,
  };

  SimulatedClient(RunContext& context, Game& game, const MatchPlan& match, const Url& server,
                  ClientSpec spec)
      : context_(context), game_(game), match_(match), server_(server), spec_(spec) {}
  SimulatedClient(const SimulatedClient&) = delete;
  SimulatedClient& operator=(const SimulatedClient&) = delete;

  void join(const std::string& match_id, std::shared_ptr<replication::DecodeCache> cache);
  // Does all that is due, however late, and leaves once the match or the run is over. Returns when
  // its next action is due, or `now` while it cannot tell.
  Clock::time_point advance(Clock::time_point now);
  // The client leaves as soon as its commands are answered.
  void request_leave();
  // Stops waiting for the server, and counts an error if it was still in a match.
  void abandon(Clock::time_point now);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool is_connected() const { return session_ != nullptr; }
  [[nodiscard]] bool is_between_matches() const { return state_ == State::idle && counted_; }

 private:
  struct Pending {
    client::Bytes message;
    std::optional<Clock::time_point> due;  // none for Start, which is not timed
    Clock::time_point sent;
  };

  // The state for one match, kept across reconnections.
  struct Session {
    std::string match_id;
    std::string token;
    std::unique_ptr<client::Connection> connection;
    client::World world;
    client::Counts counted;
    std::unique_ptr<Bot> bot;  // only a player has one
    std::unique_ptr<Browser> browser;
    std::unique_ptr<HistoryRecorder> history;
    std::optional<Camera> camera;
    std::map<std::uint32_t, Pending> unanswered;  // by sequence
    Clock::time_point connected_at;
    Clock::time_point last_snapshot;
    std::string goodbye;
    std::optional<wire::Farewell> farewell;
    bool has_joined = false;
    bool wants_to_leave = false;
    Backoff backoff;
    Clock::time_point retry_at;
  };

  // When each periodic action is next due.
  struct Schedule {
    Clock::time_point command;
    Clock::time_point view;
    Clock::time_point disruption;  // a reconnection, or pausing or resuming reads
  };

  [[nodiscard]] bool is_player() const;
  [[nodiscard]] bool is_done() const;
  [[nodiscard]] Random random(std::uint64_t purpose) const;
  [[nodiscard]] Clock::duration command_period() const;
  [[nodiscard]] Schedule first_schedule() const;

  [[nodiscard]] Clock::time_point next_due(const Schedule& next) const;
  [[nodiscard]] client::LinkDelay link() const;

  void load_page();
  void connect();
  void watch_for_silence(Clock::time_point now);
  void try_to_leave(Clock::time_point now);
  void run_schedule(Schedule& next, Clock::time_point now);
  void disrupt(Schedule& next, Clock::time_point now, bool has_sent_command);
  void send_view();
  void send(client::Bytes message, std::optional<Clock::time_point> due);
  void on_message(std::span<const std::uint8_t> bytes);
  void on_welcome(const wire::Welcome& welcome, Clock::time_point now);
  void on_snapshot(Clock::time_point now);
  void on_return(Clock::duration away);
  void on_answer(const wire::Answer& answer, Clock::time_point now);
  void on_seat_state(const wire::SeatState& state);
  void on_close(const std::optional<Error>& error);
  void retry(const std::string& why, Clock::time_point now);
  void give_up(const std::string& why, Clock::time_point now);

  RunContext& context_;
  Game& game_;
  const MatchPlan& match_;
  const Url& server_;
  ClientSpec spec_;
  State state_ = State::idle;
  std::unique_ptr<Session> session_;
  std::optional<Schedule> schedule_;
  std::uint32_t sequence_ = 0;
  std::uint32_t visits_ = 0;  // to matches
  bool paused_ = false;
  bool counted_ = false;
};

}  // namespace redoubt::loadtest
