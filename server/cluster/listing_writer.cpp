#include "server/cluster/listing_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "server/cluster/match_json.hpp"
#include "server/host/lobby.hpp"
#include "shared/core/secret.hpp"

namespace redoubt::cluster {
namespace {

std::string fingerprint(const Listing& listing) {
  const net::MatchListing& shown = listing.shown;
  return fmt::format("{} {} {} {} {} {} {} {} {}", shown.state, shown.tick / kTicksPerListing,
                     shown.players, shown.spectators, shown.wave, shown.locked,
                     listing.is_abandoned, listing.appeal, fmt::join(listing.holders, " "));
}

}  // namespace

net::MatchListing to_listing(const match::Summary& match) {
  return {match.config.id,
          match.config.map,
          match.config.rules,
          std::string(name_of(match.status.state)),
          match.status.tick,
          match.players,
          static_cast<wire::Difficulty>(match.config.difficulty),
          match.spectators,
          match.status.gauges.wave,
          match.locked,
          match.config.game,
          match.config.seats};
}

Listing describe(const match::Room& room) {
  const match::Summary summary = room.summary();
  const int to_play = host::appeal_of(room, {});
  const bool can_be_watched = to_play > 0 || host::appeal_of(room, {.spectator = true}) > 0;
  Listing listing{to_listing(summary),         summary.config.opened_unix_s,
                  summary.config.is_private,   summary.status.state == match::MatchState::ended,
                  host::is_abandoned(summary), can_be_watched ? 1 + to_play : 0};
  if (listing.is_private || listing.has_ended) return listing;
  for (const match::Participant& each : room.roster().participants) {
    if (!each.is_seated() && each.status != match::Participant::Status::invited) continue;
    const std::vector<std::string> holders = holders_of(each.account, each.key_digest);
    listing.holders.insert(listing.holders.end(), holders.begin(), holders.end());
  }
  return listing;
}

std::vector<std::string> holders_of(const std::string& account, const std::string& key_digest) {
  std::vector<std::string> holders;
  if (!account.empty()) holders.push_back(digest_of(account));
  if (!key_digest.empty()) holders.push_back(key_digest);
  return holders;
}

void ListingWriter::write_all(std::vector<Listing> listings) {
  is_busy_ = true;
  thread_.post([this, listings = std::move(listings)] {
    std::map<std::string, std::string> kept;
    for (const Listing& listing : listings) kept.insert(written_.extract(listing.shown.id));
    written_ = std::move(kept);
    write(listings);
    is_busy_ = false;
  });
}

void ListingWriter::write_one(Listing listing, platform::Job done) {
  thread_.post([this, listing = std::move(listing), done = std::move(done)] {
    write({listing});
    done();
  });
}

// A match that has no row yet, or a write that fails, is tried again by the next write_all().
void ListingWriter::write(const std::vector<Listing>& listings) {
  if (!membership_.is_in_touch()) return written_.clear();
  std::map<std::string, std::string> changed;
  std::vector<std::string> ids, games, holders, texts;
  std::vector<std::int64_t> opened, privates, ended, abandoned, appeals;
  for (const Listing& listing : listings) {
    const std::string& id = listing.shown.id;
    if (std::string print = fingerprint(listing); print != written_[id]) {
      changed[id] = std::move(print);
      ids.push_back(id);
      games.push_back(listing.shown.game);
      opened.push_back(listing.opened_unix_s);
      privates.push_back(listing.is_private ? 1 : 0);
      ended.push_back(listing.has_ended ? 1 : 0);
      abandoned.push_back(listing.is_abandoned ? 1 : 0);
      appeals.push_back(listing.appeal);
      holders.push_back(fmt::format("{}", fmt::join(listing.holders, " ")));
      texts.push_back(listing_text(listing.shown));
    }
  }
  if (changed.empty()) return;
  const Result<sql::Rows> rows = database_.run(
      {R"(
    INSERT INTO listings
    SELECT id, game, opened, private = 1, ended = 1, abandoned = 1, appeal,
           string_to_array(holders, ' '), listing
    FROM unnest($2, $3, $4, $5, $6, $7, $8, $9, $10)
      AS given (id, game, opened, private, ended, abandoned, appeal, holders, listing)
    WHERE id = ANY (ARRAY(SELECT id FROM matches WHERE id = ANY ($2) AND owner = $1 FOR KEY SHARE))
    ON CONFLICT (match_id) DO UPDATE SET (ended, abandoned, appeal, holders, listing) =
      (excluded.ended, excluded.abandoned, excluded.appeal, excluded.holders, excluded.listing)
    RETURNING match_id)",
       {membership_.id(), ids, games, opened, privates, ended, abandoned, appeals, holders, texts}},
      kLease);
  for (const sql::Row& row : rows.value_or(sql::Rows{})) {
    written_[row.text(0)] = changed.at(row.text(0));
  }
}

}  // namespace redoubt::cluster
