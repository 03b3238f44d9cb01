#include "server/admin/bans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

UnixTime end_of(const Ban& ban) { return ban.until.value_or(std::numeric_limits<UnixTime>::max()); }

}  // namespace

bool Ban::covers(const std::optional<net::IpAddress>& address,
                 std::string_view their_account) const {
  if (!account.empty() && account == their_account) return true;
  // The IPv6 range "::/64" holds the addresses that stand for all of IPv4.
  return network && address && network->first.is_v4() == address->is_v4() &&
         network->contains(*address);
}

std::string Ban::explanation() const {
  return fmt::format("You are banned from this server{}{}",
                     until ? " until " + iso_time(*until) : "",
                     reason.empty() ? "." : ": " + reason);
}

Result<net::Subnet> parse_ban_network(std::string_view text) {
  const std::optional<net::IpAddress> alone = net::parse_ip_address(text);
  Result<net::Subnet> range = net::parse_subnet(alone ? alone->network() : std::string(text));
  if (!range) return range;
  // The minimum prefix length keeps a typo from banning the whole internet.
  const auto [implied, least, most] =
      range->first.is_v4() ? std::tuple(96, 8, 32) : std::tuple(0, 16, 64);
  const int written = range->prefix_bits - implied;
  if (written >= least && written <= most) return range;
  return fail("", fmt::format("the prefix of {} is not from {} to {}", quote(text), least, most));
}

std::optional<net::IpAddress> address_in(std::string_view network) {
  return net::parse_ip_address(network.substr(0, network.find('/')));
}

Result<BanList> BanList::load(sql::Database& store, UnixTime now) {
  // An ended ban keeps its id, which the audit log names.
  const auto last = store.run({"SELECT max(id) FROM bans"});
  if (!last) return fail(last.error());
  const auto rows = store.run({R"(SELECT id, network, account, name, reason, since, until FROM bans
                    WHERE coalesce(lifted, 0) = 0 AND (coalesce(until, 0) = 0 OR until > $1)
                    ORDER BY id)",
                               {now}});
  if (!rows) return fail(rows.error());
  BanList list;
  list.last_id_ = last->at(0).integer(0);
  for (const sql::Row& row : *rows) {
    Ban ban{row.integer(0), {}, row.text(2), row.text(3), row.text(4), row.integer(5)};
    if (row.integer(6) != 0) ban.until = row.integer(6);
    if (!row.text(1).empty()) {
      const Result<net::Subnet> network = parse_ban_network(row.text(1));
      if (!network) {
        return fail(store.place(), fmt::format("ban {}: {}", ban.id, network.error().cause),
                    "correct that row of the table bans");
      }
      ban.network = *network;
    }
    list.bans_.push_back(std::move(ban));
  }
  return list;
}

const std::vector<Ban>& BanList::in_force(UnixTime now) {
  std::erase_if(bans_, [&](const Ban& ban) { return end_of(ban) <= now; });
  return bans_;
}

const Ban* BanList::find(std::string_view network, std::string_view account, UnixTime now) {
  const std::optional<net::IpAddress> theirs = address_in(network);
  const Ban* longest = nullptr;
  for (const Ban& ban : in_force(now)) {
    if (!ban.covers(theirs, account)) continue;
    if (longest == nullptr || end_of(ban) >= end_of(*longest)) longest = &ban;
  }
  return longest;
}

sql::Statement BanList::add(Ban& ban) {
  ++changes_;
  if (ban.id == 0) ban.id = ++last_id_;
  bans_.push_back(ban);
  return {R"(INSERT INTO bans (id, network, account, name, reason, since, until)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE
             SET network = $2, account = $3, name = $4, reason = $5, since = $6, until = $7)",
          {ban.id, ban.network ? ban.network->text() : "", ban.account, ban.name, ban.reason,
           ban.since, ban.until ? sql::Value(*ban.until) : sql::Value()}};
}

sql::Statement BanList::lift(std::int64_t id, UnixTime now) {
  ++changes_;
  std::erase_if(bans_, [&](const Ban& ban) { return ban.id == id; });
  return {"UPDATE bans SET lifted = $2 WHERE id = $1", {id, now}};
}

std::vector<Ban> BanList::replace(const BanList& other) {
  std::set<std::int64_t> known;
  for (const Ban& ban : bans_) known.insert(ban.id);
  bans_ = other.bans_;
  std::vector<Ban> added = bans_;
  std::erase_if(added, [&](const Ban& ban) { return known.contains(ban.id); });
  return added;
}

}  // namespace redoubt::admin
