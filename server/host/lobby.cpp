#include "server/host/lobby.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "server/match/match.hpp"
#include "server/match/match_bans.hpp"
#include "server/match/ranked.hpp"

namespace redoubt::host {
namespace {

static_assert(kDailyPrefix == match::kRankedMapPrefix);

tl::unexpected<Denial> deny(Denial::Reason reason, std::string message) {
  return tl::make_unexpected(Denial{reason, std::move(message)});
}

tl::expected<match::MatchConfig, Denial> daily_config(const Challenge* newest,
                                                      const std::string& map,
                                                      const MatchRequest& request) {
  if (newest == nullptr || (map != kTodaysMap && map != newest->name)) {
    return deny(Denial::Reason::unknown_map,
                fmt::format("{:?} is not this server's current daily challenge", map));
  }
  if (request.rules || request.seed || request.enemies || request.game != game::kDefaultGame ||
      request.difficulty != game::Difficulty::normal) {
    return deny(Denial::Reason::unplayable,
                "the daily challenge is the same for everyone, so leave out game, rules, seed, "
                "difficulty and enemies");
  }
  return match::MatchConfig{
      .map = newest->name, .rules = newest->rules.front().name, .seed = newest->seed};
}

Denial draining_denial() {
  return {Denial::Reason::draining, "the server is about to restart, and opens no new match"};
}

}  // namespace

bool is_abandoned(const match::Summary& match) {
  const match::MatchStatus& status = match.status;
  if (!match.empty_for || status.state == match::MatchState::ended) return false;
  if (status.awaits_players) return *match.empty_for >= match::kEmptyLifetime;
  return status.state == match::MatchState::lobby || *match.empty_for >= match::kReturnGrace;
}

// The client's own seat comes first, then a match with players, then one in its lobby.
int appeal_of(const match::Room& room, const match::Client& client) {
  if (room.config().is_private) return 0;
  const match::Summary summary = room.summary();
  const match::MatchState state = summary.status.state;
  if (state == match::MatchState::ended) return 0;
  const bool abandoned =
      summary.status.awaits_players || (state == match::MatchState::paused && summary.players == 0);
  const tl::expected<match::Placement, match::Rejection> placement = room.place(client);
  if (!placement || (abandoned && !placement->is_own_seat)) return 0;
  // A stranger would change the team that a daily match is ranked for.
  const bool is_reserved = summary.is_reserved || is_daily(summary.config.map);
  if (is_reserved && !client.spectator && placement->participant == game::kNobody) return 0;
  return 1 + (placement->is_own_seat ? 4 : 0) + (summary.players > 0 ? 2 : 0) +
         (state == match::MatchState::lobby ? 1 : 0);
}

Lobby::Lobby(const Catalog& catalog, LobbyOptions options, SetupRequest setup_request)
    : catalog_(catalog), options_(std::move(options)), request_setup_(std::move(setup_request)) {}

std::shared_ptr<match::Room> Lobby::open(const MatchRequest& request, Opened opened) {
  const tl::expected<std::shared_ptr<match::Room>, Denial> room = add_room(request);
  if (!room) {
    opened(tl::make_unexpected(room.error()));
    return nullptr;
  }
  request_setup_(*room, std::move(opened));
  return *room;
}

std::shared_ptr<match::Room> Lobby::find(const std::string& id) {
  for (const std::shared_ptr<match::Room>& room : rooms()) {
    if (room->config().id == id) return room;
  }
  return nullptr;
}

std::shared_ptr<match::Room> Lobby::best_match(const match::Client& client,
                                               const std::string& game) {
  std::shared_ptr<match::Room> best;
  int best_appeal = 1;
  for (const std::shared_ptr<match::Room>& room : rooms()) {
    const int appeal = room->config().game == game ? appeal_of(*room, client) : 0;
    if (appeal >= best_appeal) std::tie(best, best_appeal) = std::tie(room, appeal);  // the newest
  }
  return best;
}

tl::expected<std::shared_ptr<match::Room>, Denial> Lobby::quick_play(const match::Client& client,
                                                                     const std::string& opener,
                                                                     const std::string& game) {
  if (draining_) return tl::make_unexpected(draining_denial());
  if (std::shared_ptr<match::Room> best = best_match(client, game)) return best;
  const tl::expected<std::shared_ptr<match::Room>, Denial> room =
      add_room({.opener = opener, .game = game});
  if (room) request_setup_(*room, [](const auto&) {});
  return room;
}

std::optional<Denial> Lobby::rematch(match::Room& room, const std::string& opener) {
  if (room.summary().status.state != match::MatchState::ended) return std::nullopt;
  if (const std::string id = room.rematch_id(); is_expected(id) || find(id)) return std::nullopt;
  const match::MatchConfig& config = room.config();
  const bool is_challenge = is_daily(config.map);
  const tl::expected<std::shared_ptr<match::Room>, Denial> next =
      add_room({.map = is_challenge ? std::string(kTodaysMap) : config.map,
                .rules = is_challenge ? std::nullopt : std::optional(config.rules),
                .difficulty = config.difficulty,
                .is_private = config.is_private,
                .opener = opener,
                .game = config.game},
               &room);
  if (!next) {
    room.name_rematch("");
    return next.error();
  }
  request_setup_(*next, [](const auto&) {});
  return std::nullopt;
}

std::vector<match::Summary> Lobby::summaries() {
  std::vector<match::Summary> all;
  for (const std::shared_ptr<match::Room>& room : rooms()) all.push_back(room->summary());
  return all;
}

const std::vector<std::shared_ptr<match::Room>>& Lobby::rooms() {
  {
    const std::scoped_lock lock(recovery_mutex_);
    for (std::shared_ptr<match::Room>& room : std::exchange(adopted_, {}))
      register_room(std::move(room));
  }
  std::erase_if(rooms_, [](const std::shared_ptr<match::Room>& room) { return room->is_closed(); });
  return rooms_;
}

std::string Lobby::default_map(const game::GameType& game) const {
  const auto own = options_.own_maps.find(game.name());
  return own != options_.own_maps.end() ? own->second : options_.map;
}

std::string Lobby::default_rules(const game::GameType& game) const {
  return game.name() == game::kDefaultGame ? options_.rules : game.bundled_rules().front();
}

void Lobby::expect(const std::string& id) {
  const std::scoped_lock lock(recovery_mutex_);
  expected_.insert(id);
}

void Lobby::adopt(const std::string& id, std::shared_ptr<match::Room> room) {
  const std::scoped_lock lock(recovery_mutex_);
  expected_.erase(id);
  if (room) adopted_.push_back(std::move(room));
}

bool Lobby::is_expected(const std::string& id) const {
  const std::scoped_lock lock(recovery_mutex_);
  return expected_.contains(id);
}

std::size_t Lobby::expected_count() const {
  const std::scoped_lock lock(recovery_mutex_);
  return expected_.size();
}

void Lobby::announce(const match::Announcement& announcement) {
  for (const std::shared_ptr<match::Room>& room : rooms()) room->announce(announcement);
  announcements_[announcement.kind] = announcement;
}

tl::expected<std::shared_ptr<match::Room>, Denial> Lobby::add_room(const MatchRequest& request,
                                                                   match::Room* played_before) {
  tl::expected<match::MatchConfig, Denial> config = config_for(request);
  const std::optional<Denial> denial =
      config ? find_room_for(*config, request.open_elsewhere) : config.error();
  if (denial) return tl::make_unexpected(*denial);
  store::RosterState roster_state;
  if (played_before != nullptr) {
    roster_state = played_before->name_rematch(config->id);
  } else if (const std::vector<std::string> identifiers = match::identifiers_of(request.host);
             !identifiers.empty()) {
    roster_state.admission.opener_identifier = identifiers.front();
  }
  register_room(std::make_shared<match::Room>(std::move(*config), std::move(roster_state)));
  return rooms_.back();
}

void Lobby::register_room(std::shared_ptr<match::Room> room) {
  for (const auto& [kind, announcement] : announcements_) room->announce(announcement);
  rooms_.push_back(std::move(room));
}

// Closes an unstarted match if there is one, preferring the one that has been empty longest.
bool Lobby::close_abandoned_match_of(const std::string& opener) {
  match::Room* best = nullptr;
  std::tuple best_rank{false, Clock::duration::min()};
  for (const std::shared_ptr<match::Room>& room : rooms_) {
    if (room->config().opener != opener) continue;
    const match::Summary match = room->summary();
    if (!is_abandoned(match)) continue;
    const std::tuple rank{match.status.state == match::MatchState::lobby, match.empty_for.value()};
    if (rank > best_rank) std::tie(best, best_rank) = std::tuple(room.get(), rank);
  }
  return best != nullptr && best->close_if_empty();
}

tl::expected<match::MatchConfig, Denial> Lobby::config_for(const MatchRequest& request) {
  using enum Denial::Reason;
  const Result<const game::GameType*> found = catalog_.games().find(request.game);
  if (!found) return deny(unknown_game, found.error().message());
  const game::GameType& type = **found;

  const std::string map = request.map.value_or(default_map(type));
  const auto with_rules = [&](const std::string& rules) {
    return match::MatchConfig{
        .map = map, .rules = rules, .seed = request.seed ? *request.seed : entropy_()};
  };
  tl::expected<match::MatchConfig, Denial> chosen =
      is_daily(map) ? daily_config(catalog_.challenges().newest().get(), map, request)
                    : choose_rules(type, map, request.rules).map(with_rules);
  if (!chosen) return chosen;

  match::MatchConfig config = std::move(*chosen);
  config.id = request.id.empty() ? make_id() : request.id;
  config.game = request.game;
  config.seats = type.seats();
  config.difficulty = request.difficulty;
  config.is_private = request.is_private;
  config.opener = request.opener;
  config.opened_unix_s = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  if (request.enemies && !type.has_steady_load()) {
    return deny(too_many_enemies, fmt::format("the game {} takes no enemies", type.name()));
  }
  if (request.enemies > game::kMaxEnemies) {
    return deny(too_many_enemies, fmt::format("enemies may be {} at most", game::kMaxEnemies));
  }
  if (request.enemies) config.enemies = static_cast<std::uint32_t>(*request.enemies);
  return config;
}

tl::expected<std::string, Denial> Lobby::choose_rules(
    const game::GameType& game, const std::string& map,
    const std::optional<std::string>& requested) const {
  using enum Denial::Reason;
  const std::shared_ptr<const Offer> offer = catalog_.offer();
  const std::shared_ptr<const OfferedMap> offered = offer->find_map(game, map);
  if (!offered) {
    const std::string cause = offer->find_map(map)
                                  ? fmt::format("{:?} cannot be played in {}", map, game.name())
                                  : fmt::format("no map is named {:?}", map);
    return deny(unknown_map, fmt::format("{}; this server has {}", cause,
                                         fmt::join(offer->map_names(game), ", ")));
  }
  if (const Result<> known = offer->check_rules_of(*offered); !known && !requested) {
    return deny(unknown_rules, known.error().message());
  }
  const std::string own = offer->rules_of(*offered, game);
  std::string rules = requested.value_or(own.empty() ? default_rules(game) : own);
  if (offer->find_rules(game, rules)) return rules;
  return deny(unknown_rules, fmt::format("no rules are named {:?}; this server has {}", rules,
                                         fmt::join(offer->rules_names(game), ", ")));
}

std::optional<Denial> Lobby::find_room_for(const match::MatchConfig& config,
                                           std::size_t open_elsewhere) {
  using enum Denial::Reason;
  if (draining_) return draining_denial();
  const auto has_ended = [](const match::Room& room) {
    return room.summary().status.state == match::MatchState::ended;
  };
  std::uint64_t enemies = config.enemies.value_or(0);
  std::size_t own = open_elsewhere;
  for (const std::shared_ptr<match::Room>& room : rooms()) {
    enemies += room->config().enemies.value_or(0);
    if (!config.opener.empty() && room->config().opener == config.opener && !has_ended(*room))
      ++own;
  }
  if (enemies > kMaxEnemiesInAll) {
    return Denial{server_full,
                  fmt::format("all matches together may hold {} enemies", kMaxEnemiesInAll)};
  }
  if (own >= options_.max_matches_per_address) {
    if (close_abandoned_match_of(config.opener)) return std::nullopt;
    return Denial{
        too_many_matches,
        fmt::format("your address has {} matches open already; play one of those, or wait "
                    "until one closes",
                    own)};
  }

  const std::scoped_lock lock(recovery_mutex_);
  if (rooms_.size() + adopted_.size() + expected_.size() < options_.max_matches)
    return std::nullopt;
  // At the limit, close the oldest match that is ended and empty.
  for (const std::shared_ptr<match::Room>& room : rooms_) {
    if (has_ended(*room) && room->close_if_empty()) return std::nullopt;
  }
  return Denial{server_full,
                fmt::format("the server has its limit of {} matches", options_.max_matches)};
}

// Sixty random bits, in letters and digits that are not mistaken for each other when read out.
std::string Lobby::make_id() {
  constexpr std::string_view kAlphabet = "23456789abcdefghijkmnpqrstuvwxyz";
  std::string id(12, ' ');
  for (char& letter : id) letter = kAlphabet[entropy_() % kAlphabet.size()];
  return id;
}

}  // namespace redoubt::host
