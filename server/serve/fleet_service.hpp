// Runs a server's Agones agent on a thread of its own, and does the agent's jobs on the I/O
// thread. It takes over the decision to stop.
#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "server/config/settings.hpp"
#include "server/fleet/adapter.hpp"
#include "server/host/drain.hpp"
#include "server/net/server.hpp"
#include "shared/platform/blocking_queue.hpp"

namespace redoubt::serve {

// Construct it before the server runs, and keep it until the server has stopped.
class FleetService {
 public:
  FleetService(const config::Settings& settings, net::Server& server, host::Lobby& lobby,
               host::Drain& drain);

 private:
  void run_agent(const config::Settings& settings, const std::stop_token& stop);
  void run_job();

  net::Server& server_;
  host::Drain& drain_;
  fleet::FleetAdapter adapter_;
  bool is_terminated_ = false;

  std::mutex mutex_;
  std::optional<fleet::Instructions> instructions_;
  platform::BlockingQueue<fleet::Occupancy> reports_;
  std::jthread thread_;
};

}  // namespace redoubt::serve
