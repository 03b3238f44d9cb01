// Bans from a whole server or cluster. The list is kept in memory, so a join never waits for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/admin/calendar.hpp"
#include "server/net/ip_address.hpp"
#include "server/sql/database.hpp"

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
  [[nodiscard]] static Result<BanList> load(sql::Database& store, UnixTime now);

  // Oldest first.
  [[nodiscard]] const std::vector<Ban>& in_force(UnixTime now);
  // Returns the matching ban that ends last. The pointer is valid until the next call.
  [[nodiscard]] const Ban* find(std::string_view network, std::string_view account, UnixTime now);

  // These two return the statement that stores the change. add() gives an id to a ban without one.
  [[nodiscard]] sql::Statement add(Ban& ban);
  [[nodiscard]] sql::Statement lift(std::int64_t id, UnixTime now);
  // How often those two have been called.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  // Takes the other list's bans in place of its own, and returns those that it did not have.
  [[nodiscard]] std::vector<Ban> replace(const BanList& other);

 private:
  std::vector<Ban> bans_;
  std::int64_t last_id_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace redoubt::admin
