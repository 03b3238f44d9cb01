#include "server/admin/ticket_store.hpp"

#include <future>
#include <memory>
#include <utility>

namespace redoubt::admin {
namespace {

std::int64_t seconds_of(net::Date date) { return date.time_since_epoch().count(); }

Result<std::vector<Row>> read_unexpired(Database& database, net::Date now) {
  const auto rows = std::make_shared<std::promise<Result<std::vector<Row>>>>();
  auto read = rows->get_future();
  database.read([rows, now](Sqlite& sqlite) {
    rows->set_value(sqlite.run(
        {"SELECT digest, expires FROM used_tickets WHERE expires > ?", {seconds_of(now)}}));
  });
  return read.get();
}

}  // namespace

Result<> attach_ticket_store(net::UsedTickets& tickets, Database& database,
                             std::function<net::Date()> now) {
  const Result<std::vector<Row>> rows = read_unexpired(database, now());
  if (!rows) return fail(rows.error());
  for (const Row& row : *rows) {
    tickets.restore({row.text(0), net::Date(std::chrono::seconds(row.integer(1)))});
  }
  tickets.store_with(
      [&database, now = std::move(now)](const net::UsedTicket& ticket, std::function<void()> done) {
        Change change{{"DELETE FROM used_tickets WHERE expires <= ?", {seconds_of(now())}},
                      {"INSERT OR REPLACE INTO used_tickets VALUES (?, ?)",
                       {ticket.digest, seconds_of(ticket.expiry)}}};
        database.write(std::move(change), [done = std::move(done)](bool /*saved*/) { done(); });
      });
  return {};
}

}  // namespace redoubt::admin
