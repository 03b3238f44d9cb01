// The server's interface to administration: the /admin routes, ban checks and result storage.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/admin/bans.hpp"
#include "server/admin/database.hpp"
#include "server/admin/peers.hpp"
#include "server/host/lobby.hpp"
#include "server/match/outcome.hpp"
#include "server/net/http.hpp"
#include "server/sql/postgres.hpp"
#include "shared/core/embedded.hpp"

namespace redoubt::admin {

struct AdminOptions {
  std::filesystem::path data_dir;    // if it is empty, the records last until the server stops
  std::optional<std::string> token;  // in place of the data folder's
  EmbeddedFiles page;
  std::function<UnixTime()> now = unix_now;
  bool takes_tickets = false;        // the server has accounts
  sql::Postgres* cluster = nullptr;  // null for a single server; it must outlive the service
};

// It must outlive the matches.
class AdminService {
 public:
  [[nodiscard]] static Result<std::unique_ptr<AdminService>> open(AdminOptions options);
  AdminService(AdminOptions options, Sqlite sqlite, BanList bans);

  // Any thread may call these two, and neither waits.
  void record(const match::Outcome& outcome);
  void retry_writes() { database_.retry(); }
  // Blocks for at most a few seconds, and returns true if every change made so far is saved. It is
  // for a storage thread, before a match is removed or handed over.
  [[nodiscard]] bool flush() { return database_.flush(); }

  // Only the I/O thread calls these, and the routes that they return.

  // Returns the ban message if the network or account is banned.
  [[nodiscard]] std::optional<std::string> banned(const std::string& network,
                                                  const std::string& account);
  [[nodiscard]] net::MoreRoutes routes(host::Lobby& lobby, std::function<void()> drain);
  // For the link listener, which has authenticated the caller. They act on this server only.
  [[nodiscard]] net::MoreRoutes link_routes(host::Lobby& lobby);

  [[nodiscard]] Database& database() { return database_; }
  [[nodiscard]] bool has_token() const { return options_.token.has_value(); }
  [[nodiscard]] bool is_token(const std::string& text) const { return options_.token == text; }

 private:
  class RequestHandler;

  AdminOptions options_;
  BanList bans_;
  Database database_;
  // Serializes traces, which are large. Shared, since a room may report one after the service is
  // destroyed.
  std::shared_ptr<platform::WorkerThread> trace_writer_ =
      std::make_shared<platform::WorkerThread>();
};

}  // namespace redoubt::admin
