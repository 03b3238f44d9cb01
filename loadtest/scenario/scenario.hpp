// The load that a test makes: how many matches over time, and who is in each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/metrics/latency_histogram.hpp"
#include "loadtest/scenario/game_schema.hpp"
#include "shared/core/result.hpp"

namespace redoubt::loadtest {

// A server that is told no game opens a match of this one.
inline constexpr std::string_view kDefaultGame = "defense";

inline constexpr int kMaxMatches = 10'000;
inline constexpr std::size_t kMaxKinds = 32;
inline constexpr int kMaxPlayers = 16;
inline constexpr int kMaxSpectators = 1000;
inline constexpr int kMaxClients = 100'000;
inline constexpr int kMaxEnemies = 2'000'000;
inline constexpr double kMaxViewM = 100'000;
// With more, a Hello could miss the 10 s that a server waits for it.
inline constexpr std::chrono::seconds kMaxDelay{2};
// A JSON reader that has only doubles still gets such a seed exactly.
inline constexpr std::uint64_t kMaxSeed = (std::uint64_t{1} << 53U) - 1;

// Ramps the number of matches linearly from that of the previous stage.
struct LoadStage {
  int matches = 1;
  Clock::duration duration = std::chrono::seconds(30);
};

// One kind of match.
struct MatchPlan {
  std::string game{kDefaultGame};
  float share = 1;  // of the matches, relative to the other kinds
  int players = 4;
  int spectators = 0;
  std::optional<std::uint32_t> enemies;  // a steady load, in place of the waves
  std::string map;                       // empty for the server's default
  std::string rules;
  float view_m = 96;
  float commands_per_second = 1;               // of each player
  std::optional<Clock::duration> lifetime;     // after which its clients move to a new one
  std::map<std::string, float> game_settings;  // by key; read them with value_of()

  [[nodiscard]] int clients() const { return players + spectators; }
  [[nodiscard]] float value_of(const GameSetting& setting) const;
};

struct Mix {
  float reconnectors = 0;  // a share of the players
  Clock::duration reconnect_every = std::chrono::seconds(10);
  float slow_readers = 0;  // a share of the spectators
  Clock::duration read_pause = std::chrono::seconds(3);
  float browsers = 0;          // a share of all clients
  float cold_caches = 0.5;     // the share of their visits that download the ground texture
  float placing_share = 0.25;  // of a browser's time
  float panning_share = 0.25;
};

// Each client's link to the server.
struct Network {
  Clock::duration delay{};   // in each direction
  Clock::duration jitter{};  // the most by which a packet's delay differs from that
};

struct Outage {
  bool is_expected = false;  // so a server that goes away is no fault
  std::optional<Clock::duration> retry_for;

  // How long a client keeps trying to return.
  [[nodiscard]] Clock::duration patience() const {
    return retry_for.value_or(std::chrono::seconds(is_expected ? 120 : 5));
  }
};

struct Scenario {
  std::string name;  // empty if flags alone made it
  std::string description;
  std::uint64_t seed = 1;
  int matches = 1;  // from the start, and through the warm-up
  Clock::duration warm_up{};
  std::vector<LoadStage> stages{LoadStage{}};  // never empty
  std::vector<MatchPlan> kinds{MatchPlan{}};   // never empty
  Mix mix;
  Network network;
  Outage outage;
  bool record = false;  // a local server keeps journals and replays
  std::vector<std::string> thresholds;

  // The measured time: that of all stages, without the warm-up.
  [[nodiscard]] Clock::duration duration() const;
  [[nodiscard]] int peak_matches() const;
  // Those of its largest kind.
  [[nodiscard]] int clients_per_match() const;
  // Each once, by name.
  [[nodiscard]] std::vector<std::string> games() const;
  // The time counts from the start of the warm-up.
  [[nodiscard]] int matches_at(Clock::duration time) const;

  // These keep the shape of the stages.
  void set_peak_matches(int peak);
  void set_duration(Clock::duration total);
};

// A place for one match at a time.
struct Slot {
  int index = 0;
  int kind = 0;
  int ordinal = 0;  // among the slots of its kind
};

// The kinds are interleaved, so that the first slots of any number are as near the shares as can
// be.
[[nodiscard]] std::vector<Slot> assign_slots(const Scenario& scenario, int matches);
// The players or the spectators of that many matches.
[[nodiscard]] int count_clients(const Scenario& scenario, int matches, int MatchPlan::* role);
// Those of all its games.
[[nodiscard]] std::vector<GameCounter> counters_of(const Scenario& scenario,
                                                   const SchemaLookup& schema_of);

// "200 matches of 4 players and 1 spectator, with 150 enemies each"
[[nodiscard]] std::string describe_load(const Scenario& scenario);
// Whether its clients are within the limits. An error has no place.
[[nodiscard]] Result<> check_size(const Scenario& scenario);
// Fails if it asks for more seats than its game has, or for a steady load that it lacks. An error
// has no place.
[[nodiscard]] Result<> check_for_game(const MatchPlan& match, const GameSchema& schema);
// Whether a map or rules are a file, and not a name.
[[nodiscard]] bool is_path(std::string_view text);
// In lower case. Only a server knows whether the game exists. An error has no place.
[[nodiscard]] Result<std::string> parse_game_name(std::string_view text);
// "30s", "1m30s", "500ms", "1.5h", or a number of seconds. An error has no place.
[[nodiscard]] Result<Clock::duration> parse_duration(std::string_view text);
// The same, or zero.
[[nodiscard]] Result<Clock::duration> parse_duration_or_zero(std::string_view text);
// From zero to kMaxDelay. Any other number needs its unit. An error has no place.
[[nodiscard]] Result<Clock::duration> parse_delay(std::string_view text);

// Selects `share` of all indices, evenly spaced. True if this one is selected.
[[nodiscard]] bool is_in_share(std::int64_t index, float share);

}  // namespace redoubt::loadtest
