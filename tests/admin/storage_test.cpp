// The database and the token as files: old, new, damaged, and on a disk that is full.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>
#include <nlohmann/json.hpp>

#include "server/admin/bans.hpp"
#include "server/admin/database_file.hpp"
#include "server/admin/records.hpp"
#include "server/admin/token.hpp"
#include "shared/core/random.hpp"
#include "shared/platform/os_differences.hpp"
#include "tests/support/full_disk.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::admin {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr Page kAll{1000, INT64_MAX};

struct Storage : testing::Test {
  void copy_fixture() const {
    fs::copy_file("tests/admin/fixtures/redoubt_v1.db", folder.path("redoubt.db"));
  }
  [[nodiscard]] OwnedSqlite open() const { return open_database(folder.path()).value(); }
  // Also checks that the file is as it was.
  [[nodiscard]] std::string refusal() const {
    const std::string before = folder.read("redoubt.db");
    const Result<OwnedSqlite> opened = open_database(folder.path());
    EXPECT_EQ(folder.read("redoubt.db"), before);
    return opened ? "" : opened.error().message();
  }

  ScratchFolder folder;
};

bool saves(Database& database, Change change) {
  std::promise<bool> saved;
  database.write(std::move(change), [&](bool is) { saved.set_value(is); });
  return saved.get_future().get();
}

TEST_F(Storage, Version1Opens) {
  copy_fixture();
  const OwnedSqlite sqlite = open();
  const Json result = read_results(*sqlite, kAll).value().at(0);
  EXPECT_EQ(result["ending"], "stopped");
  EXPECT_EQ(result["players"][0]["name"], "Ada");
  EXPECT_EQ(result["players"][0]["player"], result["players"][0]["seat"]);
  EXPECT_EQ(result["players"][0]["left"], false);
  EXPECT_EQ(read_audit_log(*sqlite, kAll).value().back()["action"], "ban");

  BanList bans = BanList::load(*sqlite, 0).value();
  ASSERT_NE(bans.find("203.0.113.9", "", 0), nullptr);
  EXPECT_EQ(bans.find("203.0.113.9", "", 0)->reason, "griefing");
  EXPECT_EQ(bans.find("", "forgiven", 0), nullptr);
}

TEST_F(Storage, Version3Opens) {
  fs::copy_file("tests/admin/fixtures/redoubt_v3.db", folder.path("redoubt.db"));
  const OwnedSqlite sqlite = open();
  const Json players = read_results(*sqlite, kAll).value().at(0)["players"];
  ASSERT_EQ(players.size(), 3);
  EXPECT_EQ(read_results(*sqlite, kAll).value().at(0)["game"], "defense");
  EXPECT_EQ(players[0]["stats"]["earned"], players[0]["earned"]);
  EXPECT_EQ(players[1]["left"], true);
  EXPECT_EQ(players[2]["seat"], players[1]["seat"]);
}

TEST_F(Storage, Version4Opens) {
  fs::copy_file("tests/admin/fixtures/redoubt_v4.db", folder.path("redoubt.db"));
  const OwnedSqlite sqlite = open();
  const Json result = read_results(*sqlite, kAll).value().at(0);
  EXPECT_EQ(result["game"], "defense");
  EXPECT_GT(result["players"][0]["stats"]["built"], 0);
}

TEST_F(Storage, Version5Opens) {
  fs::copy_file("tests/admin/fixtures/redoubt_v5.db", folder.path("redoubt.db"));
  const OwnedSqlite sqlite = open();
  const sql::Row waiting = sqlite->run({"SELECT match_id, attempts FROM webhooks"}).value().at(0);
  EXPECT_EQ(read_result(*sqlite, waiting.text(0)).value()["players"][0]["name"], "Ada");
  EXPECT_GT(waiting.integer(1), 0);
  EXPECT_EQ(read_audit_log(*sqlite, kAll).value().at(0)["action"], "end");
}

TEST_F(Storage, ANewerDatabaseIsRefusedAndLeftWhole) {
  copy_fixture();
  ASSERT_TRUE(open()->run({"PRAGMA user_version = 99"}));
  EXPECT_THAT(refusal(),
              HasSubstr("redoubt.db: the database has version 99, and this build reads"));
}

TEST_F(Storage, OtherFilesAreRefusedAndLeftWhole) {
  ASSERT_TRUE(open()->run({"PRAGMA application_id = 5"}));
  EXPECT_THAT(refusal(), HasSubstr("not a database of Redoubt's"));
  folder.write("redoubt.db", folder.read("redoubt.db").substr(0, 5000));
  EXPECT_THAT(refusal(), HasSubstr("malformed; restore it from a backup"));
  folder.write("redoubt.db", std::string(500, 'x'));
  EXPECT_THAT(refusal(), HasSubstr("file is not a database"));
}

TEST_F(Storage, OnlyTheOwnerReadsTheDatabaseAndTheToken) {
  Database database(open(), StoreKind::file);
  EXPECT_TRUE(saves(database, {add_audit_entry({})}));
  const std::optional<std::string> token = token_of_folder(folder.path()).value();
  EXPECT_EQ(token->size(), 32);
  EXPECT_EQ(token_of_folder(folder.path()).value(), token);
  for (const char* name : {"redoubt.db", "redoubt.db-wal", "redoubt.db-shm", kTokenFile}) {
    EXPECT_TRUE(fs::exists(folder.path(name))) << name;
    EXPECT_FALSE(platform::others_can_read(folder.path(name))) << name;
  }
}

TEST_F(Storage, AFolderThatCannotBeWrittenIsRefusedAndHasNoToken) {
  const std::string unwritable = folder.write("a file", "") + "/data";
  const Result<OwnedSqlite> opened = open_database(unwritable);
  ASSERT_FALSE(opened);
  EXPECT_THAT(opened.error().message(), HasSubstr("must be writable"));
  EXPECT_EQ(token_of_folder(unwritable).value(), std::nullopt);
}

TEST_F(Storage, AnEmptiedOrMissingDatabaseIsRefusedUntilTheHostGivesItUp) {
  EXPECT_TRUE(open()->commit(Change{add_audit_entry({})}));
  for (const char* left : {"", "\n"}) {
    folder.write("redoubt.db", left);
    EXPECT_THAT(refusal(), HasSubstr("redoubt.db: the database is empty; restore it"));
  }
  fs::remove(folder.path("redoubt.db"));
  EXPECT_THAT(refusal(), HasSubstr("is missing; restore it from a backup, or to start with no bans "
                                   "or results, remove both redoubt.db and database.created"));
  fs::remove(folder.path("database.created"));
  const OwnedSqlite sqlite = open();
  EXPECT_EQ(read_audit_log(*sqlite, kAll).value().size(), 0);
}

TEST_F(Storage, AnEmptiedDatabaseIsRefusedInAFolderWithNoMarker) {
  folder.write(kTokenFile, "0123456789abcdef");
  folder.write("redoubt.db", "");
  EXPECT_THAT(refusal(), HasSubstr("the database is empty"));
  ASSERT_TRUE(sql::Sqlite::open(folder.path("redoubt.db"))
                  .value()
                  ->run({"VACUUM"}));  // a header and no tables
  EXPECT_THAT(refusal(), HasSubstr("the database is empty"));
}

TEST_F(Storage, AFirstStartThatCrashedHalfWayStartsAgain) {
  for (const char* left : {"redoubt.db", "redoubt.db.part", "redoubt.db.part-journal"}) {
    const ScratchFolder fresh;
    fresh.write(left, left == std::string_view("redoubt.db") ? "" : "half of a page");
    Database database(open_database(fresh.path()).value(), StoreKind::file);
    EXPECT_TRUE(saves(database, {add_audit_entry({})})) << left;
  }
}

TEST_F(Storage, AReaderDoesNotBlockWrites) {
  copy_fixture();
  Database database(open(), StoreKind::file);
  const OwnedSqlite reader = sql::Sqlite::open(folder.path("redoubt.db")).value();
  ASSERT_TRUE(reader->run({"BEGIN"}));
  const std::size_t before = read_audit_log(*reader, kAll).value().size();
  EXPECT_TRUE(saves(database, {add_audit_entry({})}));
  ASSERT_TRUE(reader->run({"COMMIT"}));
  EXPECT_EQ(read_audit_log(*reader, kAll).value().size(), before + 1);
}

TEST_F(Storage, AFullDiskDoesNotKeepTheDatabaseFromOpening) {
  if (!FullDisk::kCanBeMade) GTEST_SKIP();
  EXPECT_TRUE(open()->commit(Change{add_audit_entry({})}));
  std::optional<FullDisk> full(100);
  Result<OwnedSqlite> sqlite = open_database(folder.path());
  full.reset();
  ASSERT_TRUE(sqlite) << sqlite.error().message();
  EXPECT_EQ(read_audit_log(**sqlite, kAll).value().size(), 1);
  Database database(std::move(*sqlite), StoreKind::file);
  EXPECT_TRUE(saves(database, {add_audit_entry({})}));
}

TEST_F(Storage, ATokenReadsAsEditorsSaveIt) {
  EXPECT_EQ(read_token(folder.write("t", "\xEF\xBB\xBF\r\n 0123456789abcdef \r\n")).value(),
            "0123456789abcdef");
  for (const char* text : {"", "\n", "short", "0123456789 abcdef", "0123456789abcdef\nmore"}) {
    folder.write(kTokenFile, text);
    const auto token = token_of_folder(folder.path());
    ASSERT_FALSE(token) << text;
    EXPECT_THAT(token.error().message(), HasSubstr("delete the file"));
    EXPECT_EQ(folder.read(kTokenFile), text);
  }
}

TEST_F(Storage, ChangesWaitOutAFullDiskInOrder) {
  const std::string large(20'000, 'x');
  {
    OwnedSqlite sqlite = open();
    ASSERT_TRUE(sqlite->run({"PRAGMA max_page_count = 1"}));  // it can grow no further
    Database database(std::move(sqlite), StoreKind::file);
    EXPECT_FALSE(saves(database, {add_audit_entry({1, "", "first", large})}));
    EXPECT_FALSE(saves(database, {add_audit_entry({2, "", "second", ""})}));
    EXPECT_EQ(database.unsaved_changes(), 2);
    database.use(
        [](sql::Database& same) { EXPECT_TRUE(same.run({"PRAGMA max_page_count = 999"})); });
  }
  const OwnedSqlite sqlite = open();
  const Json log = read_audit_log(*sqlite, kAll).value();
  ASSERT_EQ(log.size(), 2);
  EXPECT_EQ(log[0]["action"], "second");
  EXPECT_EQ(log[1]["summary"], large);
}

TEST(Records, AnyTextComesBackAsItWent) {
  constexpr std::string_view kAlphabet("'\";-?%\\\n\0\xFF )DROP", 16);
  const OwnedSqlite sqlite = open_database("").value();
  Random random(5);
  for (int round = 0; round < 200; ++round) {
    std::string name(random.below(24), ' ');
    for (char& letter : name) letter = kAlphabet[random.below(kAlphabet.size())];
    ASSERT_TRUE(sqlite->commit(
        add_result({.config = {.id = std::to_string(round)}, .players = {{.name = name}}}, 0)));
    const Json newest = read_results(*sqlite, {1, INT64_MAX}).value().at(0);
    ASSERT_EQ(newest["players"][0]["name"].get<std::string>(), name);
  }
}

TEST(Bans, ANetworkCoversItsOwnAddressesOnly) {
  const auto covers = [](const char* range, const char* network) {
    return Ban{.network = parse_ban_network(range).value()}.covers(address_in(network), "");
  };
  EXPECT_TRUE(covers("192.0.2.7", "192.0.2.7"));
  EXPECT_FALSE(covers("192.0.2.7", "192.0.2.70"));
  EXPECT_TRUE(covers("192.0.2.7/25", "192.0.2.127"));
  EXPECT_FALSE(covers("192.0.2.7/25", "192.0.2.128"));
  EXPECT_TRUE(covers("2001:DB8::1", "2001:db8::/64"));
  EXPECT_FALSE(covers("2001:db8::1", "2001:db8:0:1::/64"));
  EXPECT_TRUE(covers("2001:db8::/48", "2001:db8:0:1::/64"));
  EXPECT_FALSE(covers("::1", "192.0.2.7"));
  EXPECT_FALSE(covers("192.0.2.7", ""));
  for (const char* text : {"0.0.0.0/0", "10.0.0.0/7", "::/0", "2001:db8::/65", "ada", "1.2.3"})
    EXPECT_FALSE(parse_ban_network(text)) << text;
}

}  // namespace
}  // namespace redoubt::admin
