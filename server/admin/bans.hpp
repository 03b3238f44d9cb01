// Who is kept off the server. The list is in memory, so a join never waits for the disk.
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

// It applies to whoever has either its network or its account, whatever they call themselves.
struct Ban {
  std::int64_t id = 0;
  std::optional<net::Subnet> network;
  std::string account;  // empty for none
  std::string name;     // that they last had, for the host to know them by
  std::string reason;
  UnixTime since = 0;
  std::optional<UnixTime> until;

  [[nodiscard]] bool covers(const std::optional<net::IpAddress>& address,
                            std::string_view their_account) const;
  // What the player is told: the reason, and when it ends.
  [[nodiscard]] std::string explanation() const;
};

// Reads an address or a range to ban. Players are told apart no finer than by /64, so an IPv6
// address stands for its own. An error has no place.
[[nodiscard]] Result<net::Subnet> parse_ban_network(std::string_view text);
// The first address of a player's network, if that is known.
[[nodiscard]] std::optional<net::IpAddress> address_in(std::string_view network);

class BanList {
 public:
  [[nodiscard]] static Result<BanList> load(Sqlite& sqlite);

  // Oldest first.
  [[nodiscard]] const std::vector<Ban>& in_force(UnixTime now);
  // Of those that apply, the one that ends last. It is valid until the next call.
  [[nodiscard]] const Ban* find(std::string_view network, std::string_view account, UnixTime now);

  // These two return what makes the database agree. The first gives the ban its id.
  [[nodiscard]] Statement add(Ban& ban);
  [[nodiscard]] Statement lift(std::int64_t id, UnixTime now);

 private:
  std::vector<Ban> bans_;
  std::int64_t last_id_ = 0;
};

}  // namespace redoubt::admin
