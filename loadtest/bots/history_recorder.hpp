// Writes what one client sees of one match to the history, and picks the answered commands that it
// sends again to test the server's memory of them. docs/load-testing.md lists the events.
#pragma once

#include <cstdint>
#include <deque>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "client/cpp/messages.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/bots/history_file.hpp"
#include "loadtest/metrics/latency_histogram.hpp"

namespace redoubt::loadtest {

class HistoryRecorder {
 public:
  HistoryRecorder(HistoryFile& file, int client, std::string match_id)
      : file_(file), client_(client), match_id_(std::move(match_id)) {}

  // Returns the latest durable commands, to send again before those that are unanswered.
  [[nodiscard]] std::vector<client::Bytes> on_welcome(const wire::Welcome& welcome,
                                                      Clock::time_point now);
  void on_snapshot(Tick tick, Clock::time_point now);
  // For a command's first answer. `sent` is when the command was first sent.
  void on_answer(const wire::Answer& answer, const client::Bytes& command, Clock::time_point sent,
                 Clock::time_point now);
  // False if the answer is not for a command that this had sent again.
  [[nodiscard]] bool on_repeated_answer(const wire::Answer& answer, Clock::time_point now);
  void on_socket_closed(std::string_view why, Clock::time_point now);
  void on_give_up(std::string_view why, Clock::time_point now);
  // Notes that play has stalled. Call it often.
  void poll(Clock::time_point now);

  // Call it until has_left(), and send what it returns. A durable answer to that command shows that
  // the match as the client last saw it, with its result, is durable too.
  [[nodiscard]] std::optional<client::Bytes> leave(const client::World& world,
                                                   Clock::time_point now);
  [[nodiscard]] bool has_left() const { return has_left_; }

 private:
  struct Command {
    std::uint32_t sequence = 0;
    client::Bytes message;
  };

  struct LastSight {
    client::Status status;
    std::vector<EntityId> own_structures;
  };

  void write(std::string_view event, Clock::time_point now, const nlohmann::ordered_json& fields);
  void write_leave(const LastSight& sight, bool is_durable, Clock::time_point now);

  HistoryFile& file_;
  int client_;
  std::string match_id_;
  std::deque<Command> durable_;      // the latest
  std::set<std::uint32_t> repeats_;  // that await their answers
  std::optional<LastSight> last_sight_;
  Tick tick_ = 0;
  std::optional<Clock::time_point> advanced_;  // when a snapshot last had a higher tick
  bool is_stalled_ = false;
  bool has_left_ = false;
};

}  // namespace redoubt::loadtest
