#include "server/reload/shared_packs.hpp"

#include <fmt/format.h>

#include <chrono>
#include <ranges>
#include <utility>

#include "server/pack/mode_pack.hpp"
#include "shared/core/secret.hpp"
#include "shared/platform/input_file.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::reload {
namespace {

constexpr std::chrono::seconds kListTimeout{2};

// Empty unless the file is, or was, a good pack.
std::string good_digest(const Source& source) {
  return source.good ? source.good->pack_digest : "";
}

}  // namespace

void SharedPacks::sync(const LocalPacks& local, Loader& loader, const Poll& poll) {
  const Result<> done = list().and_then([&](const Versions& before) -> Result<> {
    const Result<bool> withdrawn = withdraw(local);
    const bool has_changed = publish(local, before, poll) || withdrawn.value_or(true);
    const Result<Versions> table = has_changed ? list() : Result<Versions>(before);
    if (!table) return fail(table.error());
    const Result<> followed = follow(*table, local, loader, poll);
    return withdrawn ? followed : Result<>(fail(withdrawn.error()));
  });
  if (done) {
    error_.reset();
  } else if (!error_) {
    error_ = done.error();  // the first of an outage, which is then logged once
  }
}

std::vector<Source*> SharedPacks::sources(const LocalPacks& local,
                                          std::vector<host::ContentNote>& notes) {
  if (error_) {
    notes.push_back({true, error_->place, "cannot share mode packs: " + error_->cause});
  }
  std::multimap<std::string, Source*> chosen;
  for (auto& [name, shared] : shared_) {
    const auto own = local.find(name);
    if (own == local.end() || good_digest(own->second->source) != shared.digest) {
      chosen.emplace(name, &shared.source);
    }
  }
  for (const auto& [name, entry] : local) {
    Source& own = entry->source;
    const auto failed = failed_uploads_.find(good_digest(own));
    const bool is_unsent = failed != failed_uploads_.end();
    if (is_unsent) {
      notes.push_back({true, own.file, "cannot share it yet: " + failed->second.error.cause});
    }
    const auto other = chosen.find(name);
    if (own.good && other != chosen.end() && other->second->good) {
      if (own.error) notes.push_back({false, own.file, own.error->message()});
      if (error_ || is_unsent) continue;
      notes.push_back({true, own.file,
                       "the cluster offers another pack of this name, whose file is newer; copy "
                       "this one in again to offer it instead"});
      continue;
    }
    if (own.good && !error_ && !shared_.contains(name) && shared_.size() >= pack::kMaxPacks) {
      notes.push_back({true, own.file,
                       fmt::format("only this server offers it, since the cluster has its limit of "
                                   "{} packs",
                                   pack::kMaxPacks)});
    }
    chosen.emplace(name, &own);
  }
  const auto sources = std::views::values(chosen);
  return {sources.begin(), sources.end()};
}

Result<SharedPacks::Versions> SharedPacks::list() {
  return database_
      .run({"SELECT name, modified, digest FROM mode_packs ORDER BY name LIMIT $1",
            {std::int64_t{pack::kMaxPacks}}},
           kListTimeout)
      .map([](const sql::Rows& rows) {
        Versions table;
        for (const sql::Row& row : rows) table[row.text(0)] = {row.integer(1), row.text(2)};
        return table;
      });
}

Result<bool> SharedPacks::withdraw(const LocalPacks& local) {
  bool has_changed = false;
  for (auto held = held_.begin(); held != held_.end();) {
    if (local.contains(held->first)) {
      ++held;
      continue;
    }
    const Result<sql::Rows> removed = database_.run(
        {"DELETE FROM mode_packs WHERE name = $1 AND digest = $2", {held->first, held->second}});
    if (!removed) return fail(removed.error());
    held = held_.erase(held);
    has_changed = true;
  }
  return has_changed;
}

bool SharedPacks::publish(const LocalPacks& local, const Versions& table, const Poll& poll) {
  bool has_changed = false;
  const std::map<std::string, FailedUpload> failed_before = std::exchange(failed_uploads_, {});
  for (const auto& [name, entry] : local) {
    if (poll.stop.stop_requested()) break;
    const std::string digest = good_digest(entry->source);
    const bool is_settled = !entry->is_missing && !entry->watch.has_pending_change();
    if (digest.empty() || entry->source.error || !is_settled) continue;
    if (!table.contains(name) || table.at(name).digest != digest) {
      const auto failed = failed_before.find(digest);
      if (failed != failed_before.end() && !failed->second.retry.is_due(poll.now())) {
        failed_uploads_.insert(*failed);
        continue;
      }
      const Result<bool> uploaded = upload(name, entry->source.file, digest, table);
      if (!uploaded) {
        Retry retry = failed != failed_before.end() ? failed->second.retry : Retry();
        retry.note(/*has_failed=*/true, poll.now());
        failed_uploads_[digest] = {uploaded.error(), retry};
        continue;
      }
      has_changed = has_changed || *uploaded;
    }
    held_[name] = digest;
  }
  return has_changed;
}

// A file replaces an older one, and the one that was in its own place before.
Result<bool> SharedPacks::upload(const std::string& name, const std::filesystem::path& file,
                                 const std::string& digest, const Versions& table) {
  const auto opened = platform::InputFile::open(file);
  if (!opened || !*opened) return false;
  const Version own{(*opened)->attributes().modified_unix_s, digest};
  const std::string previous = held_.contains(name) ? held_.at(name) : "";
  const auto row = table.find(name);
  const bool wins = row == table.end() ? table.size() < pack::kMaxPacks
                                       : own > row->second || row->second.digest == previous;
  if (!wins) return false;
  const std::string bytes = read_file(file, pack::kMaxPackBytes).value_or("");
  if (digest_of(bytes) != digest) return false;  // it has just changed, and the next poll sees that
  return database_
      .run({R"(INSERT INTO mode_packs AS old
               SELECT $1::text, $2::text, $3::bigint, $4::bytea
               WHERE (SELECT count(*) FROM mode_packs WHERE name <> $1) < $6
               ON CONFLICT (name) DO UPDATE
               SET digest = excluded.digest, modified = excluded.modified, bytes = excluded.bytes
               WHERE old.digest = $5
                 OR (old.modified, old.digest) < (excluded.modified, excluded.digest))",
            {name, digest, own.modified_unix_s, sql::Blob(bytes.begin(), bytes.end()), previous,
             std::int64_t{pack::kMaxPacks}}})
      .map([](const sql::Rows& /*none*/) { return true; });
}

// A pack goes only when it has been missing twice, which gives another holder time to restore it.
Result<> SharedPacks::follow(const Versions& table, const LocalPacks& local, Loader& loader,
                             const Poll& poll) {
  std::erase_if(shared_, [&](const auto& shared) {
    if (!shared.second.is_missing || table.contains(shared.first)) return false;
    log::info("no longer using {:?}", shared.second.source.file);
    return true;
  });
  for (auto& [name, shared] : shared_) shared.is_missing = !table.contains(name);

  for (const auto& [name, version] : table) {
    if (poll.stop.stop_requested()) break;
    const bool is_known = shared_.contains(name) && shared_.at(name).digest == version.digest;
    if (is_known && !shared_.at(name).retry.is_due(poll.now())) continue;
    const std::string file = fmt::format("cluster:{}{}", name, pack::kExtension);
    const auto own = local.find(name);
    if (own != local.end() && good_digest(own->second->source) == version.digest) {
      shared_[name] = {version.digest, {file, own->second->source.good}};
      continue;
    }
    const Result<sql::Rows> rows = database_.run(
        {"SELECT bytes FROM mode_packs WHERE name = $1 AND digest = $2", {name, version.digest}});
    if (!rows) return fail(rows.error());
    if (rows->empty()) continue;
    const sql::Blob blob = rows->front().blob(0);
    const std::string_view bytes(reinterpret_cast<const char*>(blob.data()), blob.size());
    LoadAttempt attempt =
        attempt_load([&] { return loader.load_pack(bytes, file, poll.fork, poll.stop); });
    if (poll.stop.stop_requested()) break;
    Shared& shared = shared_[name];
    if (!is_known) shared.retry = {};
    shared.retry.note(attempt.may_pass, poll.now());
    shared.digest = version.digest;
    shared.source.file = file;
    shared.source.take(std::move(attempt.content));
    poll.loaded();
  }
  return {};
}

}  // namespace redoubt::reload
