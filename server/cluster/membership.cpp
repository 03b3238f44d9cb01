#include "server/cluster/membership.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "server/host/crash_marks.hpp"

namespace redoubt::cluster {
namespace {

// It leaves time for a second try, on a new connection.
constexpr std::chrono::milliseconds kRenewalTimeout{1400};

}  // namespace

Membership::Membership(const sql::Postgres& database, store::PostgresStorage& storage,
                       net::LinkAddress link, std::size_t max_matches, Now now)
    : database_(database.separate_pool()),
      storage_(storage),
      self_{storage.server_id(), std::move(link), 0, static_cast<std::int64_t>(max_matches)},
      now_(std::move(now)) {}

// The database starts the lease later than this server counts it from, so it also ends it later.
Result<> Membership::heartbeat() {
  const Result<ServerList> seen = renew();
  const bool had_lapsed = !storage_.has_lease(now_());
  if (!seen || had_lapsed) in_touch_since_.reset();
  if (!seen) return fail(seen.error());
  if (had_lapsed) {
    if (Result<> checked = storage_.find_lost(); !checked) return checked;
  }
  storage_.set_lease(seen->as_of + kLease - kLeaseMargin);
  in_touch_since_ = in_touch_since_.value_or(now_());
  {
    const std::scoped_lock lock(list_mutex_);
    list_ = std::make_shared<const ServerList>(*seen);
  }
  return claim(*seen);
}

void Membership::claim_into(std::vector<std::string> games, Resume resume) {
  const std::scoped_lock lock(resume_mutex_);
  games_ = std::move(games);
  resume_ = std::move(resume);
}

Result<> Membership::leave() {
  storage_.set_lease(Clock::time_point::min());
  const auto statements = std::to_array<sql::Statement>(
      {{"UPDATE matches SET owner = NULL WHERE owner = $1", {id()}},
       {"UPDATE servers SET lease_until = now() - interval '1 second' WHERE id = $1", {id()}}});
  return database_.transact(statements, kRenewalTimeout).map([](const sql::Rows&) {});
}

std::shared_ptr<const ServerList> Membership::list() const {
  const std::scoped_lock lock(list_mutex_);
  return list_;
}

Result<ServerList> Membership::renew() {
  const Clock::time_point sent = now_();
  // A recovery that waits for a slow database lasts long through no fault of its match.
  const std::vector<std::string> suspects =
      host::suspect_scopes(is_database_slow_ ? Clock::time_point() : sent);
  const auto statements = std::to_array<sql::Statement>({
      {R"(INSERT INTO servers VALUES ($1, $2, $3, $4, $5, $6 = 1, $7, now() + $8 * interval '1 ms')
          ON CONFLICT (id) DO UPDATE SET
            (matches, draining, suspects, lease_until) =
            ($4, $6 = 1, $7, greatest(excluded.lease_until, servers.lease_until)))",
       {id(), self_.link_text(), self_.link.secret,
        static_cast<std::int64_t>(storage_.held_count()), self_.max_matches, is_draining_ ? 1 : 0,
        suspects, kLease.count()}},
      {R"(SELECT id, link, link_secret, matches, max_matches, draining,
            (SELECT count(*) FROM matches WHERE set_aside IS NULL AND (owner IS NULL OR
               owner = ANY (ARRAY(SELECT id FROM servers WHERE lease_until < now()))))
          FROM servers WHERE lease_until > now())"},
  });
  const Result<sql::Rows> renewed = database_.transact(statements, kRenewalTimeout);
  is_database_slow_ = now_() - sent > kHeartbeatPeriod;
  return renewed.map([&](const sql::Rows& rows) {
    ServerList seen{.unowned_matches = rows.at(0).integer(6), .as_of = sent};
    for (const sql::Row& row : rows) seen.servers.push_back(Server::from_row(row));
    return seen;
  });
}

Result<> Membership::claim(const ServerList& seen) {
  const Clock::time_point now = now_();
  const bool is_settled = now - in_touch_since_.value() >= kRenewalGrace;
  const bool is_waiting = seen.unowned_matches > 0 && is_settled;
  unowned_since_ = is_waiting ? std::optional(unowned_since_.value_or(now)) : std::nullopt;
  const bool is_overdue = now - unowned_since_.value_or(now) >= kFairSharePatience;
  const std::int64_t wanted = is_overdue ? seen.find(id())->room() : seen.share_of(id());

  const std::scoped_lock lock(resume_mutex_);
  if (wanted == 0 || !resume_ || is_draining_) return {};
  if (is_overdue) std::ignore = storage_.end_stalled_sessions();
  return storage_.claim(games_, wanted, /*from_lapsed=*/is_settled)
      .map([&](store::MatchStores matches) {
        if (!matches.empty()) resume_(std::move(matches));
      });
}

}  // namespace redoubt::cluster
