// Keeps one server's list of bans equal to the cluster's table.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "server/admin/bans.hpp"
#include "server/admin/database.hpp"
#include "server/host/lobby.hpp"

namespace redoubt::admin {

// Runs a job on the I/O thread. Any thread may call it.
using Post = std::function<void(platform::Job job)>;

// Only the I/O thread calls it, and its callbacks run there. It must outlive the database.
class BanSync {
 public:
  BanSync(BanList& bans, Database& database, host::Lobby& lobby, Post post,
          std::function<UnixTime()> now);

  // Takes over what other servers have changed, and dismisses those whom a new ban covers. While
  // the table cannot be read, the list stays as it is.
  void refresh(platform::Job done);
  // The same, unless the last poll is still under way.
  void poll();
  // An id that no other ban in the cluster has or will get.
  void reserve_id(std::function<void(const Result<std::int64_t>& id)> reserved);

 private:
  struct Snapshot {
    std::int64_t revision = 0;
    BanList bans;
  };

  // Runs on the database's thread.
  [[nodiscard]] std::optional<Snapshot> read_if_changed(sql::Database& store, std::int64_t known,
                                                        UnixTime now);

  BanList& bans_;
  Database& database_;
  host::Lobby& lobby_;
  const Post post_;
  const std::function<UnixTime()> now_;
  std::int64_t revision_ = 0;
  bool is_polling_ = false;
  std::int64_t unreadable_revision_ = 0;  // the last that was logged; the database's thread owns it
};

}  // namespace redoubt::admin
