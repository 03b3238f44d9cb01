#include "tests/replay/store_fixture.hpp"

#include <array>
#include <iterator>

#include "server/replay/postgres_store.hpp"

namespace redoubt::replay {

std::vector<std::string> store_kinds() {
  std::vector<std::string> kinds{"folder"};
#if REDOUBT_HAS_POSTGRES
  kinds.emplace_back("postgres");
#endif
  return kinds;
}

std::string bytes_in(ReplayStore& store, const std::string& id) {
  const auto stored = store.read(id);
  if (!stored && stored.error().kind == StoreError::Kind::missing) return "";
  return stored.value()
      ->with_stream([](std::istream& stream) -> Result<std::string> {
        return std::string(std::istreambuf_iterator<char>(stream), {});
      })
      .value();
}

StoreFixture::StoreFixture() {
  if (GetParam() == "folder") {
    replays = std::make_unique<FolderStore>(folder.path());
  } else {
    database = postgres.emplace().open();
    replays = std::make_unique<PostgresStore>(*database, std::chrono::seconds(0));
  }
}

std::vector<std::string> StoreFixture::ids() const {
  std::vector<std::string> ids;
  for (const ReplayFile& file : list_replay_files(folder.path())) ids.push_back(file.id);
  if (!database) return ids;
  const sql::Rows rows = database->run({"SELECT id FROM replays ORDER BY written DESC"}).value();
  for (const sql::Row& row : rows) ids.push_back(row.text(0));
  return ids;
}

void StoreFixture::add(const std::string& id, const std::string& bytes, int days_old) const {
  const ReplayWrite write{ListEntry(id, skirmish()), {}, 0, {bytes.begin(), bytes.end()}};
  ASSERT_TRUE(replays->claim(id, {}));
  ASSERT_TRUE(replays->append(std::array{&write}).at(0));
  replays->release(id, {}, /*has_stopped=*/true);
  set_age(id, days_old);
}

void StoreFixture::set_age(const std::string& id, int days) const {
  if (database) {
    ASSERT_TRUE(PostgresStore(*database).backdate(id, std::chrono::days(days)));
  } else {
    std::filesystem::last_write_time(
        replay_path(folder.path(), id),
        std::filesystem::file_time_type::clock::now() - std::chrono::days(days));
  }
}

void StoreFixture::add_match(const std::string& id) const {
  if (!database) return;
  ASSERT_TRUE(database->commit(std::vector<sql::Statement>{
      {"INSERT INTO maps (digest, packed) VALUES (1, '') ON CONFLICT DO NOTHING"},
      {"INSERT INTO matches (id, epoch, origin, map, opener) VALUES ($1, 1, '', 1, '')", {id}}}));
}

SavedState StoreFixture::play_and_crash(Tick tick, Tick crash, const std::string& id) const {
  Archive archive(*replays, kRoomyArchive);
  RecordedMatch recorded(archive, skirmish(id));
  recorded.open();
  recorded.run_to(tick);
  SavedState checkpoint = recorded.save();
  recorded.run_to(crash);
  return checkpoint;
}

}  // namespace redoubt::replay
