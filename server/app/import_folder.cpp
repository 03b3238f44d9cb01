#include "server/app/import_folder.hpp"

#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <vector>

#include "server/admin/copy_records.hpp"
#include "server/admin/database_file.hpp"
#include "server/config/data_folder.hpp"
#include "server/replay/copy.hpp"
#include "server/replay/folder_store.hpp"
#include "server/sql/migrations.hpp"
#include "server/store/copy_matches.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/input_file.hpp"

namespace redoubt::app {
namespace {

struct Imported {
  replay::CopiedReplays replays;
  admin::CopiedRecords records;
  store::CopiedMatches matches;
  std::vector<Error> skipped;
  std::vector<std::string> notes;
};

bool has_entries(const std::filesystem::path& folder) {
  std::error_code absent;
  return std::filesystem::directory_iterator(folder, absent) !=
         std::filesystem::directory_iterator();
}

// No server can start on the folder while the result is open. It is null for an unpacked backup,
// which has no lock file.
Result<std::unique_ptr<platform::InputFile>> lock_data_folder(const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::directory_iterator probe(folder, error);
  if (error) return fail(folder.string(), "cannot read the folder: " + error.message());
  if (!admin::has_database(folder) && !has_entries(folder / "matches") &&
      !has_entries(folder / replay::kReplayFolder)) {
    return fail(folder.string(),
                fmt::format("this is not a single server's data folder, since it has no {}, "
                            "matches or replays",
                            admin::kDatabaseFile),
                "give the folder that was its --data-dir");
  }
  auto lock = platform::InputFile::open(folder / config::kLockFile);
  if (!lock || !*lock || (*lock)->try_lock()) return lock;
  return fail(folder.string(), "a server is using this data folder", "stop it first");
}

// Matches go last, since a server may resume one at once, and then needs its replay and the bans.
Result<Imported> copy_folder(const std::filesystem::path& folder, sql::Postgres& database) {
  Imported imported;
  // A part that cannot be read is skipped, but nothing can go on without the database.
  const auto keep = [&](auto copied, auto& counts) -> Result<> {
    if (copied) {
      counts = std::move(*copied);
    } else if (copied.error().place == database.place()) {
      return fail(database.place(), copied.error().cause, "run the import again to finish it");
    } else {
      imported.skipped.push_back(copied.error());
    }
    return {};
  };
  replay::PostgresStore replays(database);
  return keep(replay::copy_replays(folder / replay::kReplayFolder, replays), imported.replays)
      .and_then([&] { return keep(admin::copy_records(folder, database), imported.records); })
      .and_then([&] { return keep(store::copy_matches(folder, database), imported.matches); })
      .map([&] {
        for (const auto* some : {&imported.replays.skipped, &imported.matches.skipped}) {
          imported.skipped.insert(imported.skipped.end(), some->begin(), some->end());
        }
        return std::move(imported);
      });
}

std::vector<std::string> notes_on(const std::filesystem::path& folder) {
  std::vector<std::string> notes{
      "maps/ and rules/ are content, and are not imported: each server needs them in its own data "
      "folder."};
  if (has_entries(folder / "set-aside")) {
    notes.emplace_back("The failed matches and damaged files in set-aside/ are not imported.");
  }
  return notes;
}

void print_import_json(const Imported& imported) {
  using Object = nlohmann::ordered_json;
  const auto& [replays, records, matches, skipped, notes] = imported;
  Object reasons = Object::array();
  for (const Error& why : skipped) reasons.push_back(why.message());
  const Object report{
      {"matches", matches.copied},
      {"replays", replays.copied},
      {"results", records.results},
      {"bans", records.bans},
      {"audit_entries", records.audit_entries},
      {"tickets", records.tickets},
      {"daily_challenges", records.daily_challenges},
      {"daily_entries", records.daily_entries},
      {"already_there", {{"matches", matches.known}, {"replays", replays.already_there}}},
      {"skipped", reasons},
      {"notes", notes}};
  fmt::print("{}\n", escape_json_for_terminal(
                         report.dump(2, ' ', false, Object::error_handler_t::replace)));
}

void print_import_text(const Imported& imported) {
  const auto& [replays, records, matches, skipped, notes] = imported;
  fmt::print("matches:       {} imported, {} already there\n", matches.copied, matches.known);
  fmt::print("replays:       {} imported, {} already there\n", replays.copied,
             replays.already_there);
  fmt::print("results:       {} imported\nbans:          {} imported\n", records.results,
             records.bans);
  fmt::print("audit entries: {} imported\nspent tickets: {} imported\n", records.audit_entries,
             records.tickets);
  fmt::print("daily:         {} challenges and {} entries imported\n", records.daily_challenges,
             records.daily_entries);
  for (const Error& why : skipped) {
    fmt::print("skipped:       {}\n", escape_for_terminal(why.message()));
  }
  for (const std::string& note : notes) fmt::print("{}\n", note);
}

}  // namespace

Result<> import_folder(const std::filesystem::path& folder, const config::Settings& settings,
                       bool as_json) {
  if (settings.database_url.empty()) {
    return fail("", "there is no database to import into",
                "give --database-url-file, --database-url, REDOUBT_DATABASE_URL or the cluster's "
                "--config");
  }
  const auto lock = lock_data_folder(folder);
  if (!lock) return fail(lock.error());
  Result<Imported> imported =
      sql::open_cluster_database(settings.database_url).and_then([&](const auto& database) {
        return copy_folder(folder, *database);
      });
  if (!imported) return fail(imported.error());

  imported->notes = notes_on(folder);
  as_json ? print_import_json(*imported) : print_import_text(*imported);
  if (imported->skipped.empty()) return {};
  return fail(folder.string(),
              fmt::format("all but {} of its items are imported", imported->skipped.size()),
              "keep the folder if you need those");
}

}  // namespace redoubt::app
