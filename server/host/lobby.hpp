// The list of matches: opening, lookup and quick play. I/O thread only, except adopt().
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "server/host/catalog.hpp"
#include "server/match/room.hpp"

namespace redoubt::host {

// Limit on load-test enemies across all matches, which bounds their memory.
inline constexpr std::uint64_t kMaxEnemiesInAll = std::uint64_t{2} * game::kMaxEnemies;

struct LobbyOptions {
  std::string map;    // for a match whose request names none
  std::string rules;  // unless the map names its own; other games use their first bundled rules
  std::size_t max_matches = 1024;
  std::size_t max_matches_per_address = 8;           // ended matches do not count
  std::map<std::string_view, std::string> own_maps;  // by game: used in place of `map`
};

struct MatchRequest {
  std::optional<std::string> map;
  std::optional<std::string> rules;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> enemies;
  game::Difficulty difficulty = game::Difficulty::normal;
  bool is_private = false;
  std::string opener;    // the network whose quota it counts against, or empty
  std::string id;        // must never have been used; generated if empty
  store::Identity host;  // the requesting client, which becomes host on joining
  std::string game{game::kDefaultGame};
  std::size_t open_elsewhere = 0;  // the opener's matches on the cluster's other servers
};

struct Denial {
  enum class Reason : std::uint8_t {
    unknown_game,
    unknown_map,
    unknown_rules,
    too_many_enemies,
    server_full,
    too_many_matches,
    draining,
    unplayable,
    bad_map
  };

  Reason reason{};
  std::string message;
};

// Whether the match may be closed to make room for its opener's next one.
[[nodiscard]] bool is_abandoned(const match::Summary& match);
// How well the match suits a client's quick play. Higher is better, and 0 means not at all.
[[nodiscard]] int appeal_of(const match::Room& room, const match::Client& client);

class Lobby {
 public:
  // Called once, on any thread.
  using Opened = std::function<void(const tl::expected<match::Summary, Denial>& match)>;
  // Sets up the room's match on another thread. Clients may enter at once, and wait in the inbox.
  using SetupRequest = std::function<void(std::shared_ptr<match::Room> room, Opened opened)>;

  Lobby(const Catalog& catalog, LobbyOptions options, SetupRequest setup_request);

  // Returns null if the request is denied, after passing the denial to `opened`.
  std::shared_ptr<match::Room> open(const MatchRequest& request, Opened opened);
  // Null if there is none.
  [[nodiscard]] std::shared_ptr<match::Room> find(const std::string& id);
  // The game's best public match that has room for the client and is neither ended nor abandoned.
  // Null if there is none.
  [[nodiscard]] std::shared_ptr<match::Room> best_match(const match::Client& client,
                                                        const std::string& game);
  // Returns the best match, or else opens a new one.
  [[nodiscard]] tl::expected<std::shared_ptr<match::Room>, Denial> quick_play(
      const match::Client& client, const std::string& opener, const std::string& game);
  // Opens a match with the same settings and a new seed, invites the players, and records its id in
  // `room`. It gets the newest map and rules of those names. Does nothing if the match is not over
  // or already has a rematch. After a daily challenge
  // it opens the newest one.
  [[nodiscard]] std::optional<Denial> rematch(match::Room& room, const std::string& opener);
  // Oldest first, private ones included.
  [[nodiscard]] std::vector<match::Summary> summaries();
  [[nodiscard]] const std::vector<std::shared_ptr<match::Room>>& rooms();

  // Reserves a slot for a match that is being recovered.
  void expect(const std::string& id);
  // Any thread may call it. The room is null if the match was lost.
  void adopt(const std::string& id, std::shared_ptr<match::Room> room);
  // Ask this before find(), or the match could arrive between the two.
  [[nodiscard]] bool is_expected(const std::string& id) const;
  // Likewise, ask this before rooms().
  [[nodiscard]] std::size_t expected_count() const;

  // Announces in every match, including those opened before the announcement expires.
  void announce(const match::Announcement& announcement);
  // Refuses new matches and quick play from now on.
  void drain() { draining_ = true; }
  [[nodiscard]] bool is_draining() const { return draining_; }
  // A server of a cluster holds its matches still while it has no lease.
  void set_held(bool is_held) { is_held_ = is_held; }
  [[nodiscard]] bool is_held() const { return is_held_; }

  [[nodiscard]] std::string default_map(const game::GameType& game) const;
  [[nodiscard]] std::string default_rules(const game::GameType& game) const;
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const LobbyOptions& options() const { return options_; }

 private:
  [[nodiscard]] tl::expected<std::shared_ptr<match::Room>, Denial> add_room(
      const MatchRequest& request, match::Room* played_before = nullptr);
  void register_room(std::shared_ptr<match::Room> room);
  [[nodiscard]] bool close_abandoned_match_of(const std::string& opener);
  [[nodiscard]] tl::expected<match::MatchConfig, Denial> config_for(const MatchRequest& request);
  // Checks the map, and returns the name of the rules.
  [[nodiscard]] tl::expected<std::string, Denial> choose_rules(
      const game::GameType& game, const std::string& map,
      const std::optional<std::string>& requested) const;
  [[nodiscard]] std::optional<Denial> find_room_for(const match::MatchConfig& config,
                                                    std::size_t open_elsewhere);
  [[nodiscard]] std::string make_id();

  const Catalog& catalog_;
  LobbyOptions options_;
  SetupRequest request_setup_;
  std::vector<std::shared_ptr<match::Room>> rooms_;
  std::random_device entropy_;
  bool draining_ = false;
  bool is_held_ = false;
  match::StandingAnnouncements announcements_;

  mutable std::mutex recovery_mutex_;
  std::set<std::string> expected_;
  std::vector<std::shared_ptr<match::Room>> adopted_;
};

}  // namespace redoubt::host
