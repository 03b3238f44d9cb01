// The list of matches: opening one, finding one, and quick play. Only the I/O thread calls it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "server/match/catalog.hpp"
#include "server/match/room.hpp"

namespace redoubt::match {

// Of the steady loads of all matches together, which bounds their memory.
inline constexpr std::uint64_t kMaxEnemiesInAll = std::uint64_t{2} * game::kMaxEnemies;

struct LobbyOptions {
  std::string map;  // for a match whose request names none
  std::string rules;
  std::size_t max_matches = 256;
};

struct MatchRequest {
  std::optional<std::string> map;
  std::optional<std::string> rules;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> enemies;
  game::Difficulty difficulty = game::Difficulty::normal;
  bool is_private = false;
};

struct Denial {
  enum class Reason : std::uint8_t {
    unknown_map,
    unknown_rules,
    too_many_enemies,
    server_full,
    bad_map
  };

  Reason reason{};
  std::string message;
};

class Lobby {
 public:
  // Called once, on any thread.
  using Opened = std::function<void(const tl::expected<Summary, Denial>& match)>;
  // Has the room's match set up elsewhere. Visitors may enter at once, and wait in its mail.
  using Commission = std::function<void(std::shared_ptr<Room> room, Opened opened)>;

  Lobby(const Catalog& catalog, LobbyOptions options, Commission commission);

  // Null if the request was denied, which `opened` has then been told.
  std::shared_ptr<Room> open(const MatchRequest& request, Opened opened);
  // Null if there is none.
  [[nodiscard]] std::shared_ptr<Room> find(const std::string& id);
  // The best public match that has a place and has not ended, or else a new one. Null if the server
  // is full.
  [[nodiscard]] std::shared_ptr<Room> quick_play(bool spectator, const std::string& name = {});
  // Opens a match like this one, with a new seed, and names it in the room. It does nothing if the
  // match is not over, its rematch is open already, or the server is full.
  void rematch(Room& room);
  // Oldest first, private ones included.
  [[nodiscard]] std::vector<Summary> summaries();

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const LobbyOptions& options() const { return options_; }

 private:
  [[nodiscard]] const std::vector<std::shared_ptr<Room>>& open_rooms();
  [[nodiscard]] tl::expected<Plan, Denial> plan_for(const MatchRequest& request);
  [[nodiscard]] bool make_room();
  [[nodiscard]] std::string make_id();

  const Catalog& catalog_;
  LobbyOptions options_;
  Commission commission_;
  std::vector<std::shared_ptr<Room>> rooms_;
  std::random_device entropy_;
};

}  // namespace redoubt::match
