#include "server/cluster/directory.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <utility>

#include "server/cluster/match_json.hpp"
#include "server/store/origin.hpp"

namespace redoubt::cluster {
namespace {

constexpr std::chrono::seconds kLookupTimeout{2};  // with its wait for a thread
constexpr std::chrono::milliseconds kLeastListPeriod{100};

Listings listings_in(const sql::Rows& rows) {
  Listings listings;
  for (const sql::Row& row : rows) {
    if (Result<net::MatchListing> read = read_listing(row.text(0))) listings.push_back(*read);
  }
  return listings;
}

// Text that is no id may not be UTF-8 either.
std::string id_or_nothing(const std::string& text) { return store::is_match_id(text) ? text : ""; }

}  // namespace

template <class T, class Read>
void Directory::query(sql::Statement statement, Read read, Found<T> found) {
  boost::asio::post(
      threads_, [this, statement = std::move(statement), read, found = std::move(found),
                 deadline = Clock::now() + kLookupTimeout]() mutable {
        const auto left = std::chrono::floor<sql::Postgres::Timeout>(deadline - Clock::now());
        Result<T> result = fail(database_.place(), "it does not answer");
        // A statement that times out costs its connection, so none is begun with little time left.
        if (membership_.is_in_touch() && left * 2 > kLookupTimeout) {
          result = database_.run(statement, left).map(read);
        }
        boost::asio::post(
            io_, [found = std::move(found), result = std::move(result)] { found(result); });
      });
}

void Directory::locate(const std::string& match_id, Found<Whereabouts> found) {
  const auto read = [](const sql::Rows& rows) {
    Whereabouts where{.exists = !rows.empty()};
    if (where.exists && !rows[0].text(0).empty()) where.owner = Server::from_row(rows[0]);
    return where;
  };
  query({R"(SELECT servers.* FROM matches
            LEFT JOIN (SELECT id, link, link_secret, matches, max_matches, draining FROM servers
                       WHERE lease_until > now()) servers ON servers.id = owner
            WHERE matches.id = $1 AND set_aside IS NULL)",
         {id_or_nothing(match_id)}},
        read, std::move(found));
}

void Directory::find_quick_play(const QuickPlay& wanted, Found<std::optional<Server>> found) {
  const auto read = [](const sql::Rows& rows) {
    return rows.empty() ? std::nullopt : std::optional(Server::from_row(rows[0]));
  };
  query({R"(
    SELECT servers.id, link, link_secret, servers.matches, max_matches, draining
    FROM ((SELECT match_id, 100 AS appeal, opened FROM listings WHERE holders && $2 AND game = $1)
          UNION ALL
          (SELECT match_id, appeal, opened FROM listings
           WHERE game = $1 AND appeal > 0 AND appeal > $3
           ORDER BY appeal DESC, opened DESC LIMIT 64)) suited
    JOIN matches ON matches.id = match_id
    JOIN servers ON servers.id = owner
    WHERE lease_until > now() AND NOT draining AND servers.id <> ALL ($4)
    ORDER BY appeal DESC, opened DESC, match_id LIMIT 1)",
         {wanted.game, wanted.holders, wanted.spectator ? 0 : 1, wanted.passed_over}},
        read, std::move(found));
}

void Directory::choose_opener(const std::string& game, const std::vector<std::string>& servers,
                              Found<std::string> found) {
  query(
      {R"(
    INSERT INTO quick_play AS last VALUES ($1, $2[1], now())
    ON CONFLICT (game) DO UPDATE SET chosen = now(), server =
      CASE WHEN last.server = ANY ($2) AND last.chosen > now() - interval '10 seconds'
           THEN last.server ELSE excluded.server END
    RETURNING server)",
       {game, servers}},
      [](const sql::Rows& rows) { return rows.at(0).text(0); }, std::move(found));
}

void Directory::list(Found<Listings> found) {
  list_waiters_.push_back(std::move(found));
  if (!std::exchange(is_reading_list_, true)) read_list();
}

// Those who ask during a read wait for the next, so that each sees the match that it just opened.
void Directory::read_list() {
  const auto answer = [this,
                       waiters = std::exchange(list_waiters_, {})](const Result<Listings>& all) {
    for (const Found<Listings>& waiter : waiters) waiter(all);
    const auto pause = std::make_shared<boost::asio::steady_timer>(io_, kLeastListPeriod);
    pause->async_wait([this, pause](const boost::system::error_code&) {
      is_reading_list_ = !list_waiters_.empty();
      if (is_reading_list_) read_list();
    });
  };
  query<Listings>({R"(SELECT listing FROM (SELECT * FROM listings WHERE NOT private
                                           ORDER BY opened DESC LIMIT $1) newest
                      ORDER BY opened, match_id)",
                   {kMaxListed}},
                  listings_in, answer);
}

void Directory::find_listing(const std::string& match_id, Found<Listings> found) {
  query({"SELECT listing FROM listings WHERE match_id = $1", {id_or_nothing(match_id)}},
        listings_in, std::move(found));
}

void Directory::find_opened_by(const std::string& network, Found<std::vector<OpenMatch>> found) {
  const auto read = [](const sql::Rows& rows) {
    std::vector<OpenMatch> matches;
    for (const sql::Row& row : rows) matches.push_back({row.text(0), row.integer(1) != 0});
    return matches;
  };
  query({R"(SELECT owner, abandoned FROM matches LEFT JOIN listings ON match_id = id
            WHERE opener = $1 AND opener <> '' AND set_aside IS NULL AND ended IS NOT TRUE)",
         {network}},
        read, std::move(found));
}

}  // namespace redoubt::cluster
