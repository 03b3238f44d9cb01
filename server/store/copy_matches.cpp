#include "server/store/copy_matches.hpp"

#include <utility>

#include "server/sql/migrations.hpp"
#include "server/store/folder_storage.hpp"
#include "server/store/postgres_match.hpp"
#include "shared/platform/temporary_folder.hpp"

namespace redoubt::store {
namespace {

constexpr std::chrono::minutes kCopyTimeout{10};

// The first statement fails if the match has been imported, and so undoes the rest.
Result<std::vector<sql::Statement>> statements_to_insert(const MatchStore& match) {
  const std::string& id = match.match_id();
  const Result<Origin> origin = match.read_origin();
  if (!origin) return fail(origin.error());
  const Result<PackedMap> map = match.read_map(origin->map_digest);
  if (!map) return fail(map.error());
  const Result<MatchStore::Contents> contents = match.contents();
  if (!contents) return fail(contents.error());

  std::vector<sql::Statement> statements{
      {"INSERT INTO imported_matches VALUES ($1)", {id}},
      insert_map(*map),
      {R"(INSERT INTO matches (id, epoch, origin, map, opener, game, migrations)
          VALUES ($1, 1, $2, $3, '', $4, $5))",
       {id, origin_file(*origin), static_cast<std::int64_t>(map->digest), origin->game,
        std::ssize(sql::migration_scripts())}}};
  const auto add = [&](sql::Sql insert, Part part) {
    return match.read(part).map([&](Bytes bytes) {
      statements.push_back(
          {insert, {id, static_cast<std::int64_t>(part.number), std::move(bytes)}});
    });
  };
  Result<> read;
  for (const Tick start : contents->journals) {
    if (read) read = add("INSERT INTO journals VALUES ($1, $2, 0, 0, $3)", Part::journal(start));
  }
  for (const Tick tick : contents->checkpoints) {
    if (read) read = add("INSERT INTO checkpoints VALUES ($1, $2, $3)", Part::checkpoint(tick));
  }
  return read.map([&] { return std::move(statements); });
}

Result<> copy_stored_files(const std::filesystem::path& from, const std::filesystem::path& to) {
  for (const char* name : {"matches", kCommitLogFolder}) {
    std::error_code error;
    if (std::filesystem::exists(from / name, error)) {
      std::filesystem::copy(from / name, to / name, std::filesystem::copy_options::recursive,
                            error);
    }
    if (error)
      return fail((from / name).string(), "cannot make a working copy: " + error.message());
  }
  return {};
}

}  // namespace

// After a crash the journals need mending from the commit log, which is done to a copy.
Result<CopiedMatches> copy_matches(const std::filesystem::path& data_dir, sql::Postgres& database) {
  const auto scratch = platform::TemporaryFolder::make("redoubt-import");
  if (!scratch) return fail(scratch.error());
  const std::filesystem::path copy = (*scratch)->path();
  if (const Result<> made = copy_stored_files(data_dir, copy); !made) return fail(made.error());
  FolderStorage storage(copy);
  const Result<MatchStores> matches = storage.inherited_matches();
  if (!matches) return fail(matches.error());
  const Result<UnreadyMatches> unready = storage.prepare_recovery();
  if (!unready) return fail(unready.error());

  CopiedMatches counts;
  for (const std::shared_ptr<const MatchStore>& match : *matches) {
    const std::string& id = match->match_id();
    const Result<sql::Rows> known = database.run(
        {"SELECT FROM matches WHERE id = $1 UNION SELECT FROM imported_matches WHERE id = $1",
         {id}});
    if (!known) return fail(known.error());
    if (!known->empty()) {
      ++counts.known;
      continue;
    }
    auto statements = unready->contains(id) ? fail(unready->at(id)) : statements_to_insert(*match);
    if (!statements) {
      Error& why = counts.skipped.emplace_back(statements.error());
      if (why.place.starts_with(copy.string())) {
        why.place = (data_dir / std::filesystem::path(why.place).lexically_relative(copy)).string();
      }
      continue;
    }
    const Result<sql::Rows> inserted = database.transact(*statements, kCopyTimeout);
    if (!inserted) return fail(inserted.error());
    ++counts.copied;
  }
  return counts;
}

}  // namespace redoubt::store
