// The servers that hold a lease at one moment, and how matches are shared among them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "server/net/link.hpp"
#include "server/sql/database.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::cluster {

struct Server {
  std::string id;
  net::LinkAddress link;
  std::int64_t matches = 0;
  std::int64_t max_matches = 0;
  bool draining = false;

  // From the first six columns of the table `servers`.
  [[nodiscard]] static Server from_row(const sql::Row& row);

  [[nodiscard]] std::string link_text() const;
  [[nodiscard]] std::int64_t room() const;
};

struct ServerList {
  std::vector<Server> servers;
  std::int64_t unowned_matches = 0;
  Clock::time_point as_of = Clock::time_point::min();  // it is no older than this

  // Null if there is none.
  [[nodiscard]] const Server* find(const std::string& id) const;
  // Whether a server that had a lease at `seen` has since lost it.
  [[nodiscard]] bool has_lapsed(const std::string& id, Clock::time_point seen) const {
    return as_of > seen && find(id) == nullptr;
  }
  // The servers that have room, the emptiest first. Among equals, `favourite` comes first.
  [[nodiscard]] std::vector<Server> by_room(const std::string& favourite = {}) const;
  // How many of the unowned matches this server should take, for all to be about equally full.
  [[nodiscard]] std::int64_t share_of(const std::string& id) const;
  // Whether the other servers have room for all of this one's matches. Servers that drain together
  // get that room in the order of their ids.
  [[nodiscard]] bool can_relieve(const std::string& id) const;
};

}  // namespace redoubt::cluster
