// Runs a server's Agones agent on a thread of its own, and does the agent's errands on the I/O
// thread. It takes over the decision to stop.
#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "server/app/drain.hpp"
#include "server/app/settings.hpp"
#include "server/fleet/venue.hpp"
#include "server/match/handoff.hpp"
#include "server/net/server.hpp"

namespace redoubt::app {

// Make it before the server runs, and keep it until that has ended.
class FleetService {
 public:
  FleetService(const Settings& settings, net::Server& server, match::Lobby& lobby, Drain& drain);

 private:
  void run_agent(const Settings& settings, const std::stop_token& stop);
  void run_errand();

  net::Server& server_;
  Drain& drain_;
  fleet::Venue venue_;
  bool is_terminated_ = false;

  std::mutex mutex_;
  std::optional<fleet::Brief> brief_;
  match::Handoff<fleet::Occupancy> reports_;
  std::jthread thread_;
};

}  // namespace redoubt::app
