#include "server/sql/migrations.hpp"

#include <fmt/format.h>

#include <utility>

namespace redoubt::sql {
namespace {

constexpr std::chrono::minutes kMigrationTimeout{10};
// The lock's key spells RDBT.
constexpr std::string_view kTakeTurn =
    "SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(x'52444254'::int);";

// CREATE SCHEMA IF NOT EXISTS would need the right to create one even where it exists.
constexpr std::string_view kFirstTable = R"(
  DO $$ BEGIN IF to_regnamespace('redoubt') IS NULL THEN CREATE SCHEMA redoubt; END IF; END $$;
  CREATE TABLE IF NOT EXISTS migrations (
    number integer PRIMARY KEY,
    applied timestamptz NOT NULL DEFAULT now()))";

Result<std::int64_t> schema_version(Postgres& database) {
  return database.run({"SELECT max(number) FROM migrations"}).map([](const Rows& rows) {
    return rows.at(0).integer(0);
  });
}

}  // namespace

Result<> migrate(Postgres& database, EmbeddedFiles scripts) {
  Result<std::int64_t> version =
      database.run_script(fmt::format("{}{}", kTakeTurn, kFirstTable), kMigrationTimeout)
          .and_then([&] { return schema_version(database); });
  while (version && *version < std::ssize(scripts)) {
    const EmbeddedFile& script = scripts[*version];
    const std::int64_t number = *version + 1;
    // If another server has run it meanwhile, the insert fails, and the version has risen anyway.
    const Result<> applied = database.run_script(
        fmt::format("{}INSERT INTO migrations VALUES ({});{}", kTakeTurn, number, script.bytes),
        kMigrationTimeout);
    version = schema_version(database);
    if (!applied && version.value_or(0) < number) {
      return fail(database.place(), fmt::format("{}: {}", script.path, applied.error().cause));
    }
  }
  if (!version) return fail(version.error());
  if (*version == std::ssize(scripts)) return {};
  return fail(database.place(),
              fmt::format("the schema has version {}, and this build reads up to version {}",
                          *version, scripts.size()),
              "run the newer Redoubt that wrote it, or use another database");
}

Result<std::unique_ptr<Postgres>> open_cluster_database(const std::string& url) {
  return Postgres::connect(url).and_then([](std::unique_ptr<Postgres> database) {
    return migrate(*database).map([&] { return std::move(database); });
  });
}

}  // namespace redoubt::sql
