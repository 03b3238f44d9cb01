// A server's life under Agones. Each step reads how things stand, there and here, and makes the
// calls that bring the two together. So a late, failing or restarted sidecar needs no case of its
// own, and there is no stream of events to miss a part of.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/fleet/adapter.hpp"
#include "server/fleet/room_counter.hpp"
#include "server/fleet/sidecar.hpp"

namespace redoubt::fleet {

inline constexpr std::chrono::milliseconds kStepPeriod{250};
inline constexpr std::chrono::seconds kHealthPeriod{1};
// From the first /shutdown. To exit before SIGTERM would look like a crash.
inline constexpr std::chrono::seconds kLongestWaitForSigterm{30};

struct AgentOptions {
  std::int64_t max_matches = 0;
  Clock::duration patience{};  // for an allocation's players
};

// One thread runs it, which is not the I/O thread: a step waits for the sidecar.
class Agent {
 public:
  using Now = std::function<Clock::time_point()>;
  // Has the I/O thread visit the adapter, and waits for that. Nothing, if the server has stopped.
  using Visit = std::function<std::optional<Occupancy>(Instructions brief)>;

  Agent(Sidecar::Exchange exchange, Visit visit, AgentOptions options, Now now);

  void step();
  // It has drained, and has taken its leave of Agones or given up on that.
  [[nodiscard]] bool may_exit() const { return may_exit_; }

 private:
  using Time = Clock::time_point;

  struct Slot {
    std::string order;
    std::string answer;
    Time next_telling;
  };

  // Returns the slot of each order that it adds.
  std::vector<std::string> take_orders(const GameServer& server, Instructions& brief);
  void settle(const std::string& slot, const std::string& id, const std::string& refusal);
  void tell_answers(const GameServer& server);
  // False if the counter could not be read, or does not yet stand where it should.
  bool balance(const GameServer& server, const Occupancy& occupancy);
  void steer(const GameServer& server, const Occupancy& occupancy, bool is_balanced);
  void leave(const Occupancy& occupancy);
  // True if the sidecar has accepted it, now or a moment ago.
  bool ask_for(const std::string& path);

  Sidecar sidecar_;
  Visit visit_;
  AgentOptions options_;
  Now now_;
  RoomCounter command_history_;
  std::map<std::string, Slot> slots_;

  Time next_health_;
  std::string asked_;  // the last change of state that the sidecar accepted
  Time next_asking_;
  std::string last_allocated_;
  Time allocated_;
  bool misses_counter_ = false;
  std::optional<Time> leaving_since_;
  bool may_exit_ = false;
};

}  // namespace redoubt::fleet
