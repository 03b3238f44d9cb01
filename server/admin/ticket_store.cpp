#include "server/admin/ticket_store.hpp"

#include <future>
#include <memory>
#include <utility>

#include "shared/core/secret.hpp"

namespace redoubt::admin {
namespace {

using net::Spending;

std::int64_t seconds_of(net::Date date) { return date.time_since_epoch().count(); }

Result<sql::Rows> read_unexpired(Database& database, net::Date now) {
  const auto rows = std::make_shared<std::promise<Result<sql::Rows>>>();
  auto read = rows->get_future();
  database.use([rows, now](sql::Database& store) {
    rows->set_value(store.run(
        {"SELECT digest, expires FROM used_tickets WHERE expires > $1", {seconds_of(now)}}));
  });
  return read.get();
}

// A single server knows from memory that the ticket is unspent, so a full disk refuses nobody.
void spend_alone(Database& database, const net::UsedTicket& ticket, net::Spent done) {
  database.write({{"INSERT OR REPLACE INTO used_tickets VALUES ($1, $2)",
                   {ticket.digest, seconds_of(ticket.expiry)}}},
                 [done = std::move(done)](bool /*saved*/) { done(Spending::first); });
}

Spending spend_in_cluster(Database& database, sql::Database& store, const net::UsedTicket& ticket,
                          net::Date now) {
  if (database.unsaved_changes() > 0) return Spending::unknown;  // one may take back this ticket
  const std::string attempt = make_token();
  const Result<sql::Rows> won =
      store.run({R"(INSERT INTO used_tickets AS old VALUES ($1, $2, $3)
                    ON CONFLICT (digest) DO UPDATE SET expires = $2, attempt = $3
                    WHERE old.expires <= $4 AND old.attempt <> $3 RETURNING 1)",
                 {ticket.digest, seconds_of(ticket.expiry), attempt, seconds_of(now)}});
  if (won) return won->empty() ? Spending::repeated : Spending::first;
  // The insert may have taken effect, or may yet. An expired row of this attempt undoes either.
  database.write({{R"(INSERT INTO used_tickets AS old VALUES ($1, 0, $2)
                      ON CONFLICT (digest) DO UPDATE SET expires = 0 WHERE old.attempt = $2)",
                   {ticket.digest, attempt}}});
  return Spending::unknown;
}

}  // namespace

Result<> attach_ticket_store(net::UsedTickets& tickets, Database& database,
                             std::function<net::Date()> now) {
  if (database.is_shared()) {
    tickets.store_with(
        [&database, now = std::move(now)](const net::UsedTicket& ticket, net::Spent done) {
          database.use(
              [&database, ticket, today = now(), done = std::move(done)](sql::Database& store) {
                done(spend_in_cluster(database, store, ticket, today));
              });
        });
    return {};
  }
  const Result<sql::Rows> rows = read_unexpired(database, now());
  if (!rows) return fail(rows.error());
  for (const sql::Row& row : *rows) {
    tickets.restore({row.text(0), net::Date(std::chrono::seconds(row.integer(1)))});
  }
  tickets.store_with(std::bind_front(spend_alone, std::ref(database)));
  return {};
}

}  // namespace redoubt::admin
