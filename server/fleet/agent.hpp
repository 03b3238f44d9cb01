// The server's Agones lifecycle, as a reconciliation loop. Each step reads the sidecar's state and
// ours, and makes the calls that reconcile them. So a slow, failing or restarted sidecar needs no
// special case, and there are no events to miss.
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
// Counted from the first /shutdown. Exiting before SIGTERM would look like a crash.
inline constexpr std::chrono::seconds kLongestWaitForSigterm{30};

struct AgentOptions {
  std::int64_t max_matches = 0;
  Clock::duration patience{};  // how long to wait for an allocation's players
};

// Runs on its own thread, not the I/O thread, because a step blocks on the sidecar.
class Agent {
 public:
  using Now = std::function<Clock::time_point()>;
  // Runs FleetAdapter::sync() on the I/O thread and waits. Returns nullopt if the server stopped.
  using SyncAdapter = std::function<std::optional<Occupancy>(Instructions instructions)>;

  Agent(Sidecar::Exchange exchange, SyncAdapter visit, AgentOptions options, Now now);

  void step();
  // True once the server has drained and its Agones shutdown has finished or timed out.
  [[nodiscard]] bool may_exit() const { return may_exit_; }

 private:
  using Time = Clock::time_point;

  struct Slot {
    std::string order;
    std::string answer;
    Time next_publish;
  };

  // Returns the slot of each order that it adds.
  std::vector<std::string> take_orders(const GameServer& server, Instructions& instructions);
  void settle(const std::string& slot, const std::string& id, const std::string& refusal);
  void publish_answers(const GameServer& server);
  // Corrects the counter. Returns false if it could not be read or is not yet right.
  bool balance(const GameServer& server, const Occupancy& occupancy);
  void update_state(const GameServer& server, const Occupancy& occupancy, bool is_balanced);
  void leave(const Occupancy& occupancy);
  // Requests a state change. Returns true if the sidecar accepted it, now or recently.
  bool request_state(const std::string& path);

  Sidecar sidecar_;
  SyncAdapter visit_;
  AgentOptions options_;
  Now now_;
  RoomCounter room_counter_;
  std::map<std::string, Slot> slots_;

  Time next_health_;
  std::string asked_;  // the last change of state that the sidecar accepted
  Time next_request_;
  std::string last_allocated_;
  Time allocated_;
  bool misses_counter_ = false;
  std::optional<Time> leaving_since_;
  bool may_exit_ = false;
};

}  // namespace redoubt::fleet
