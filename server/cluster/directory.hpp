// Looks up the cluster's matches. The I/O thread calls it, no call waits, and each callback runs
// once, on that thread.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/thread_pool.hpp>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/cluster/membership.hpp"
#include "server/net/backend.hpp"

namespace redoubt::cluster {

inline constexpr std::int64_t kMaxListed = 1000;

template <class T>
using Found = std::function<void(const Result<T>& found)>;
using Listings = std::vector<net::MatchListing>;

struct Whereabouts {
  bool exists = false;
  std::optional<Server> owner;  // nullopt between two owners
};

struct QuickPlay {
  std::string game;
  bool spectator = false;
  std::vector<std::string> holders;      // see holders_of()
  std::vector<std::string> passed_over;  // servers
};

struct OpenMatch {
  std::string owner;
  bool is_abandoned = false;
};

class Directory {
 public:
  Directory(sql::Postgres& database, const Membership& membership, boost::asio::io_context& io)
      : database_(database), membership_(membership), io_(io) {}

  void locate(const std::string& match_id, Found<Whereabouts> found);
  // The server whose listed match suits the client best, if any does.
  void find_quick_play(const QuickPlay& wanted, Found<std::optional<Server>> found);
  // Agrees with the other servers on which of these opens the game's next match. It is the one that
  // was chosen a moment ago, or else the first.
  void choose_opener(const std::string& game, const std::vector<std::string>& servers,
                     Found<std::string> found);

  // The newest kMaxListed public matches, oldest first. Calls that come together share one read.
  void list(Found<Listings> found);
  void find_listing(const std::string& match_id, Found<Listings> found);
  // The matches that count against the network's quota.
  void find_opened_by(const std::string& network, Found<std::vector<OpenMatch>> found);

 private:
  template <class T, class Read>
  void query(sql::Statement statement, Read read, Found<T> found);
  void read_list();

  sql::Postgres& database_;
  const Membership& membership_;
  boost::asio::io_context& io_;
  std::vector<Found<Listings>> list_waiters_;
  bool is_reading_list_ = false;
  boost::asio::thread_pool threads_{2};
};

}  // namespace redoubt::cluster
