#include "server/admin/ticket_store.hpp"

#include <gtest/gtest.h>

#include "server/admin/bans.hpp"
#include "server/admin/database_file.hpp"
#include "server/admin/retention.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::admin {
namespace {

using namespace std::chrono_literals;

struct TicketStore : testing::Test {
  // As a server's start does.
  void restart() {
    database.reset();
    tickets.emplace();
    database.emplace(open_database(folder.path()).value(), StoreKind::file);
    ASSERT_TRUE(attach_ticket_store(*tickets, *database, [this] { return now; }));
  }

  void copy_fixture(const std::string& name) const {
    std::filesystem::copy_file("tests/admin/fixtures/" + name, folder.path("redoubt.db"));
  }

  ScratchFolder folder;
  net::Date now{1000s};
  std::optional<net::UsedTickets> tickets;
  std::optional<Database> database;
};

TEST_F(TicketStore, AVersion1DatabaseGainsTheTableAndKeepsItsBans) {
  copy_fixture("redoubt_v1.db");
  restart();
  tickets->spend({.id = "one", .expiry = now + 60s}, [](net::Spending) {});
  restart();
  EXPECT_TRUE(tickets->contains({.id = "one"}));
  EXPECT_FALSE(tickets->contains({.id = "two"}));
  database.reset();
  const OwnedSqlite sqlite = open_database(folder.path()).value();
  EXPECT_NE(BanList::load(*sqlite, 0).value().find("203.0.113.9", "", 0), nullptr);
}

TEST_F(TicketStore, Version2Opens) {
  copy_fixture("redoubt_v2.db");
  restart();
  EXPECT_TRUE(tickets->contains({.id = "one"}));
}

TEST_F(TicketStore, ExpiredIdsAreNotLoadedAndLeaveTheFile) {
  restart();
  tickets->spend({.id = "one", .expiry = now + 60s}, [](net::Spending) {});
  now += 60s;
  restart();
  EXPECT_EQ(tickets->size(), 0);
  tickets->spend({.id = "two", .expiry = now + 60s}, [](net::Spending) {});
  prune(*database, now.time_since_epoch().count());
  now -= 60s;
  restart();
  EXPECT_EQ(tickets->size(), 1);
}

}  // namespace
}  // namespace redoubt::admin
