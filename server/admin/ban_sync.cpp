#include "server/admin/ban_sync.hpp"

#include <tuple>
#include <utility>

#include "server/admin/handlers.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::admin {

BanSync::BanSync(BanList& bans, Database& database, host::Lobby& lobby, Post post,
                 std::function<UnixTime()> now)
    : bans_(bans),
      database_(database),
      lobby_(lobby),
      post_(std::move(post)),
      now_(std::move(now)) {}

void BanSync::refresh(platform::Job done) {
  database_.use([this, known = revision_, changes = bans_.changes(), now = now_(),
                 done = std::move(done)](sql::Database& store) {
    post_([this, changes, done, snapshot = read_if_changed(store, known, now)] {
      // A ban or unban made here since the read began is missing from the snapshot.
      if (snapshot && bans_.changes() == changes) {
        revision_ = snapshot->revision;
        Rooms changed;
        std::ignore = enforce(bans_.replace(snapshot->bans), lobby_, changed);
      }
      done();
    });
  });
}

void BanSync::poll() {
  if (!std::exchange(is_polling_, true)) refresh([this] { is_polling_ = false; });
}

void BanSync::reserve_id(std::function<void(const Result<std::int64_t>& id)> reserved) {
  database_.use([this, reserved = std::move(reserved)](sql::Database& store) {
    const Result<std::int64_t> id =
        store.run({"SELECT nextval('bans_id_seq')"}).map([](const sql::Rows& rows) {
          return rows.at(0).integer(0);
        });
    post_([reserved, id] { reserved(id); });
  });
}

std::optional<BanSync::Snapshot> BanSync::read_if_changed(sql::Database& store, std::int64_t known,
                                                          UnixTime now) {
  if (database_.unsaved_changes() > 0) return std::nullopt;  // they may be bans
  const Result<sql::Rows> rows = store.run({"SELECT max(revision) FROM ban_revision"});
  const std::int64_t revision = rows ? rows->at(0).integer(0) : known;
  if (revision == known) return std::nullopt;
  Result<BanList> bans = BanList::load(store, now);
  if (bans) return Snapshot{revision, std::move(*bans)};
  if (std::exchange(unreadable_revision_, revision) != revision) {
    log::error("{}", bans.error().message());
  }
  return std::nullopt;
}

}  // namespace redoubt::admin
