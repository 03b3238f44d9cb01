// Server-wide bans. The list is kept in memory, so a join never waits for the disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/admin/calendar.hpp"
#include "server/admin/sqlite.hpp"
#include "server/net/ip_address.hpp"

namespace redoubt::admin {

inline constexpr std::size_t kMaxBans = 10'000;  // in force at once

// Applies to anyone with its network or its account, whatever their name.
struct Ban {
  std::int64_t id = 0;
  std::optional<net::Subnet> network;
  std::string account;  // empty for none
  std::string name;     // last known name, for the operator's reference
  std::string reason;
  UnixTime since = 0;
  std::optional<UnixTime> until;

  [[nodiscard]] bool covers(const std::optional<net::IpAddress>& address,
                            std::string_view their_account) const;
  // What the player is told: the reason, and when it ends.
  [[nodiscard]] std::string explanation() const;
};

// Parses an address or range to ban. IPv6 clients are identified by /64, so an IPv6 address is
// widened to its /64. An error has no place.
[[nodiscard]] Result<net::Subnet> parse_ban_network(std::string_view text);
// The first address of a player's network, if that is known.
[[nodiscard]] std::optional<net::IpAddress> address_in(std::string_view network);

class BanList {
 public:
  [[nodiscard]] static Result<BanList> load(Sqlite& sqlite);

  // Oldest first.
  [[nodiscard]] const std::vector<Ban>& in_force(UnixTime now);
  // Returns the matching ban that ends last. The pointer is valid until the next call.
  [[nodiscard]] const Ban* find(std::string_view network, std::string_view account, UnixTime now);

  // These two return the statement that stores the change. add() also assigns the ban's id.
  [[nodiscard]] Statement add(Ban& ban);
  [[nodiscard]] Statement lift(std::int64_t id, UnixTime now);

 private:
  std::vector<Ban> bans_;
  std::int64_t last_id_ = 0;
};

}  // namespace redoubt::admin
