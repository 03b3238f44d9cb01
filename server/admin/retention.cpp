#include "server/admin/retention.hpp"

#include <iterator>

namespace redoubt::admin {
namespace {

constexpr std::int64_t kRowsPerDeletion = 1000;

// The statement deletes up to $2 rows that are past the limit $1, and returns a row for each.
void delete_in_batches(Database& database, sql::Sql deletion, std::int64_t limit) {
  database.use([&database, deletion, limit](sql::Database& store) {
    const Result<sql::Rows> deleted = store.run({deletion, {limit, kRowsPerDeletion}});
    if (deleted && std::ssize(*deleted) == kRowsPerDeletion) {
      delete_in_batches(database, deletion, limit);
    }
  });
}

}  // namespace

void prune(Database& database, UnixTime now) {
  delete_in_batches(database, R"(
    DELETE FROM results WHERE id IN (
      SELECT id FROM results WHERE id <= (SELECT max(id) FROM results) - $1 ORDER BY id LIMIT $2)
    RETURNING 1)",
                    kMaxResults);
  // The outer test spares a row that another server has just spent again.
  delete_in_batches(database, R"(
    DELETE FROM used_tickets WHERE expires <= $1 AND digest IN (
      SELECT digest FROM used_tickets WHERE expires <= $1 ORDER BY expires LIMIT $2)
    RETURNING 1)",
                    now);
  delete_in_batches(database, R"(
    DELETE FROM webhooks WHERE match_id IN (
      SELECT match_id FROM webhooks WHERE due <= $1 ORDER BY due LIMIT $2)
    RETURNING 1)",
                    now - kOverdueWebhookLifetimeS);
  delete_in_batches(database, R"(
    DELETE FROM daily_challenges WHERE day IN (
      SELECT day FROM daily_challenges WHERE day < $1 ORDER BY day LIMIT $2)
    RETURNING 1)",
                    monday_of(day_of(now) - kDailyLifetimeDays));
  delete_in_batches(database, R"(
    DELETE FROM daily_entries WHERE match_id IN (
      SELECT match_id FROM (
        SELECT match_id, row_number() OVER (PARTITION BY day ORDER BY score DESC, ticks) AS place
        FROM daily_entries
        WHERE day IN (SELECT day FROM daily_entries GROUP BY day HAVING count(*) > $1)) AS ranked
      WHERE place > $1 LIMIT $2)
    RETURNING 1)",
                    kMaxEntriesPerDay);
  if (!database.is_shared()) return;

  delete_in_batches(database, R"(
    DELETE FROM audit WHERE id IN (
      SELECT id FROM audit WHERE id <= (SELECT max(id) FROM audit) - $1 ORDER BY id LIMIT $2)
    RETURNING 1)",
                    kMaxAuditEntries);
  delete_in_batches(database, R"(
    DELETE FROM bans WHERE id IN (SELECT id FROM bans WHERE least(until, lifted) <= $1 LIMIT $2)
    RETURNING 1)",
                    now - kEndedBanLifetimeS);
}

}  // namespace redoubt::admin
