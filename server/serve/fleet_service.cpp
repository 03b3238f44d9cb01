#include "server/serve/fleet_service.hpp"

#include <condition_variable>
#include <csignal>
#include <utility>

#include "server/fleet/agent.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::serve {

FleetService::FleetService(const config::Settings& settings, net::Server& server,
                           host::Lobby& lobby, host::Drain& drain)
    : server_(server),
      drain_(drain),
      adapter_(lobby, std::chrono::seconds(settings.agones_join_seconds)),
      thread_([this, settings](const std::stop_token& stop) { run_agent(settings, stop); }) {
  // A SIGTERM after a drain comes from Kubernetes, not an impatient operator, so only Ctrl+C and
  // SIGHUP stop matches early.
  server.on_signal([this](int number) {
    if (number != SIGTERM) return server_.stop();
    is_terminated_ = true;
    drain_.begin();
  });
  server.every(std::chrono::milliseconds(50), [this] { run_job(); });
}

void FleetService::run_agent(const config::Settings& settings, const std::stop_token& stop) {
  const client::Url sidecar{"127.0.0.1", static_cast<std::uint16_t>(settings.agones_port)};
  log::info("agones: the sidecar is expected at {}", sidecar.text());
  const auto exchange = [&](client::HttpRequest request) -> Result<client::HttpResponse> {
    if (stop.stop_requested()) return fail("", "the server has stopped");
    return client::fetch(sidecar, std::move(request));
  };
  // If the I/O thread hangs, so does this call, which stops the health pings.
  const auto visit = [&](fleet::Instructions instructions) {
    {
      const std::scoped_lock lock(mutex_);
      instructions_ = std::move(instructions);
    }
    return reports_.pop(stop);
  };
  fleet::Agent agent(exchange, visit,
                     {.max_matches = static_cast<std::int64_t>(settings.max_matches),
                      .patience = std::chrono::seconds(settings.agones_join_seconds)},
                     Clock::now);

  std::condition_variable_any alarm;
  while (!stop.stop_requested()) {
    const Clock::time_point next = Clock::now() + fleet::kStepPeriod;
    agent.step();
    if (agent.may_exit()) return server_.stop();
    std::unique_lock lock(mutex_);
    alarm.wait_until(lock, stop, next, [] { return false; });
  }
}

void FleetService::run_job() {
  std::unique_lock lock(mutex_);
  const std::optional<fleet::Instructions> instructions =
      std::exchange(instructions_, std::nullopt);
  lock.unlock();
  if (!instructions) return;
  fleet::Occupancy occupancy = adapter_.sync(*instructions, Clock::now());
  occupancy.is_overdue = drain_.is_overdue();
  occupancy.is_terminated = is_terminated_;
  reports_.push(std::move(occupancy));
}

}  // namespace redoubt::serve
