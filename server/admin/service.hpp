// The server's interface to administration: the /admin routes, ban checks and result storage.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/admin/ban_sync.hpp"
#include "server/admin/bans.hpp"
#include "server/admin/database.hpp"
#include "server/admin/peers.hpp"
#include "server/admin/webhook_queue.hpp"
#include "server/host/lobby.hpp"
#include "server/match/outcome.hpp"
#include "server/net/http.hpp"
#include "server/sql/postgres.hpp"
#include "shared/core/embedded.hpp"

namespace redoubt::admin {

struct AdminOptions {
  // If a single server has none, its records last until it stops.
  std::filesystem::path data_dir;
  std::optional<std::string> token;  // in place of the data folder's and the cluster's
  EmbeddedFiles page;
  std::function<UnixTime()> now = unix_now;
  bool takes_tickets = false;        // the server has accounts
  sql::Postgres* cluster = nullptr;  // null for a single server; it must outlive the service
  std::optional<webhook::Target> webhook;
};

// It must outlive the matches.
class AdminService {
 public:
  [[nodiscard]] static Result<std::unique_ptr<AdminService>> open(AdminOptions options);
  AdminService(AdminOptions options, std::unique_ptr<sql::Database> store, BanList bans,
               std::vector<std::string> tokens);
  AdminService(const AdminService&) = delete;
  AdminService& operator=(const AdminService&) = delete;
  ~AdminService();

  // Any thread may call these two. The first does not wait.
  void record(const match::Outcome& outcome);
  // Blocks for at most a few seconds, and returns true if every change made so far is saved. It is
  // for a storage thread, before a match is removed or handed over.
  [[nodiscard]] bool flush() { return database_.flush(); }

  // Only the I/O thread calls these, and the routes that they return.

  // A server of a cluster calls this once, before any request. `post` must outlive the service.
  void join_cluster(Peers& peers, host::Lobby& lobby, Post post);
  // Retries unsaved changes, posts the webhooks that are due, and looks for other servers' bans.
  void poll();
  // Deletes the records that are past their retention.
  void prune();
  // Returns the ban message if the network or account is banned.
  [[nodiscard]] std::optional<std::string> banned(const std::string& network,
                                                  const std::string& account);
  [[nodiscard]] net::MoreRoutes routes(host::Lobby& lobby, std::function<void()> drain);
  // For the link listener, which has authenticated the caller. They act on this server only.
  [[nodiscard]] net::MoreRoutes link_routes(host::Lobby& lobby);

  [[nodiscard]] Database& database() { return database_; }
  [[nodiscard]] bool has_token() const { return !tokens_.empty(); }
  [[nodiscard]] bool is_token(const std::string& text) const {
    return std::ranges::count(tokens_, text) > 0;
  }

 private:
  class RequestHandler;

  AdminOptions options_;
  std::vector<std::string> tokens_;
  BanList bans_;
  Peers* peers_ = nullptr;
  // The database's jobs use these two, so they are destroyed after it.
  std::unique_ptr<BanSync> ban_sync_;
  std::unique_ptr<WebhookQueue> webhooks_;
  Database database_;
  // Serializes traces and merged views, which are large. Shared, since a room may report a trace
  // after the service is destroyed.
  std::shared_ptr<platform::WorkerThread> formatter_ = std::make_shared<platform::WorkerThread>();
};

}  // namespace redoubt::admin
