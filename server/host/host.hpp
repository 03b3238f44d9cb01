// Runs a server's matches. It owns the tick threads and threads for setup, recovery and
// queries, so that this work never blocks a tick or a socket.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <thread>
#include <vector>

#include "server/host/catalog.hpp"
#include "server/host/lobby.hpp"
#include "server/host/recovery.hpp"
#include "server/host/ticker.hpp"
#include "shared/platform/blocking_queue.hpp"

namespace redoubt::host {

struct HostOptions {
  LobbyOptions lobby;
  int threads = 1;  // pool size
  engine::Schedule schedule = engine::kForkJoin;
  TickObserver tick_observer;
  store::Storage* storage = nullptr;  // if it is null, nothing is stored
  // These two are optional. They are called on any thread until the Host is destroyed.
  match::MakeObserver make_observer;
  std::function<void(const match::Outcome& outcome)> finished;
};

struct StorageHealth {
  store::JournalHealth journals;
  std::uint64_t recovered_exactly = 0;
  std::uint64_t reapplied = 0;
  std::uint64_t recovered_with_losses = 0;
  std::uint64_t set_aside = 0;
  std::uint64_t failed_matches = 0;  // whose tick threw
};

class Host {
 public:
  // Starts to recover the matches that it inherits. It throws if it cannot list them.
  Host(Catalog& catalog, engine::Pool& pool, HostOptions options);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  // Checkpoints every match, and returns once those are stored.
  ~Host();

  // Starts to recover them, in this order. Any thread may call it.
  void resume(store::MatchStores matches);

  // Only the I/O thread calls these.

  [[nodiscard]] Lobby& lobby() { return lobby_; }
  [[nodiscard]] StorageHealth storage_health() const;

 private:
  struct SetupRequest {
    std::shared_ptr<match::Room> room;
    Lobby::Opened opened;
  };

  [[nodiscard]] Result<> set_up(const SetupRequest& setup_request);
  // Returns the matches that cannot be read yet.
  [[nodiscard]] store::MatchStores recover(std::span<Recovery> recoveries,
                                           const store::MatchStores& matches, bool is_first_try,
                                           const std::stop_token& stop);
  void run_recoveries(const std::stop_token& stop);
  [[nodiscard]] match::Services make_services(const store::Origin& origin,
                                              const std::shared_ptr<const store::PackedMap>& map,
                                              std::shared_ptr<store::Journal> journal,
                                              std::optional<Tick> recovered_from);

  Catalog& catalog_;
  engine::Pool& pool_;
  const HostOptions options_;
  std::unique_ptr<store::JournalWorkers> journal_workers_;  // null if nothing is stored
  Lobby lobby_;
  Ticker ticker_;
  std::array<std::atomic<std::uint64_t>, 5> recoveries_{};  // by Recovered::How
  platform::BlockingQueue<platform::Job> queries_;
  platform::BlockingQueue<SetupRequest> setups_;
  platform::BlockingQueue<store::MatchStores> to_recover_;
  std::vector<std::jthread> threads_;
};

}  // namespace redoubt::host
