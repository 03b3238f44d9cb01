// Keeps the table `listings` up to date with this server's matches.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/cluster/membership.hpp"
#include "server/match/room.hpp"
#include "server/net/backend.hpp"
#include "shared/platform/worker_thread.hpp"

namespace redoubt::cluster {

// A listing whose tick alone has changed is written this seldom.
inline constexpr Tick kTicksPerListing = 10 * kTicksPerSecond;

struct Listing {
  net::MatchListing shown;
  std::int64_t opened_unix_s = 0;
  bool is_private = false;
  bool has_ended = false;
  bool is_abandoned = false;
  int appeal = 0;                    // see the table
  std::vector<std::string> holders;  // as holders_of() gives them
};

[[nodiscard]] net::MatchListing to_listing(const match::Summary& match);
[[nodiscard]] Listing describe(const match::Room& room);
// What quick play knows a returning player by.
[[nodiscard]] std::vector<std::string> holders_of(const std::string& account,
                                                  const std::string& key_digest);

// Thread-safe, and no call waits.
class ListingWriter {
 public:
  ListingWriter(sql::Postgres& database, const Membership& membership)
      : database_(database), membership_(membership) {}

  // Writes those that have changed. It takes all of the server's matches.
  void write_all(std::vector<Listing> listings);
  // `done` is called on another thread, whether or not the write succeeded.
  void write_one(Listing listing, platform::Job done);
  [[nodiscard]] bool is_busy() const { return is_busy_; }

 private:
  void write(const std::vector<Listing>& listings);

  sql::Postgres& database_;
  const Membership& membership_;
  std::atomic<bool> is_busy_ = false;
  std::map<std::string, std::string> written_;  // a fingerprint of each row, by match
  platform::WorkerThread thread_;
};

}  // namespace redoubt::cluster
