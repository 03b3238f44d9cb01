// The whole boundary between the engine and a game. A GameType loads a map as a Level, and a Level
// creates a Game for each match. docs/writing-a-game.md walks through a complete one.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/engine/schedule.hpp"
#include "server/engine/timing.hpp"
#include "server/game/command.hpp"
#include "server/game/settings.hpp"
#include "server/game/status.hpp"
#include "server/stream/broadcaster.hpp"
#include "server/stream/welcome.hpp"
#include "server/terrain/map.hpp"
#include "shared/core/embedded.hpp"
#include "shared/core/result.hpp"

namespace redoubt::game {

class Game;
class Level;

// 36 kB, which stays below a client's congestion threshold.
inline constexpr std::size_t kMaxDebugLines = 1500;

// These two run later on another thread, so they own a copy of all that they need.
using StateEncoder = std::function<void(Bytes& empty)>;
using Query = std::function<stream::SharedMessage()>;

// Validated rules.
struct Rules {
  std::vector<RulesText> texts;  // never empty; the first gives the rules their name
  std::string description;
  std::vector<std::string> warnings;  // likely oversights, each a sentence
};

// Called from any thread, one call at a time.
using LoadProgress = std::function<void(std::size_t steps_done, std::size_t steps)>;

// One for each game, for the life of the process. Any thread may call it.
class GameType {
 public:
  // The name is in URLs and stored files, so it is lower-case letters and never changes.
  GameType(std::string_view name, std::string_view description)
      : name_(name), description_(description) {}
  virtual ~GameType() = default;

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::string_view description() const { return description_; }

  // They label the per-stage metrics.
  [[nodiscard]] virtual std::vector<std::string_view> stage_names() const = 0;
  // Must be nonzero, and must change whenever the same commands would lead to a different state.
  [[nodiscard]] virtual std::uint64_t simulation_version() const = 0;
  // Whatever it writes into the map, such as spawns that it chose, is stored with each match.
  [[nodiscard]] virtual Result<std::shared_ptr<const Level>> load_level(
      terrain::Map& map, Fork& fork, const LoadProgress& progress) const = 0;

  // The rest are optional.

  [[nodiscard]] virtual std::size_t seats() const { return kDefaultSeats; }
  // The size of an Input's data, or 0 if the game takes no Input.
  [[nodiscard]] virtual std::size_t input_bytes() const { return 0; }
  // TOML maps that are offered for this game alone. The first is its default.
  [[nodiscard]] virtual EmbeddedFiles own_maps() const { return {}; }
  // The first is the default. A game that has no rules files has one empty set, "standard".
  [[nodiscard]] virtual std::vector<std::string> bundled_rules() const;
  [[nodiscard]] virtual Result<Rules> load_rules(std::string_view name_or_path) const;
  // Returns nullopt, which disconnects the client, if the command is not for this game. By default
  // a GameCommand's bytes are passed on unread.
  [[nodiscard]] virtual std::optional<Action> read_command(const wire::Command& command) const;
  // The reason to give when a refused command is sent again, since only its code is stored.
  [[nodiscard]] virtual std::string_view explain(wire::Refusal refusal) const;
  // Whether it honours Settings::enemies.
  [[nodiscard]] virtual bool has_steady_load() const { return false; }

 private:
  std::string_view name_;
  std::string_view description_;
};

// A map prepared for one game. It is immutable, and all matches on that map share it.
class Level : public std::enable_shared_from_this<Level> {
 public:
  Level(const GameType& type, stream::MapInfo map);
  virtual ~Level() = default;

  [[nodiscard]] const GameType& type() const { return type_; }
  [[nodiscard]] const stream::MapInfo& map() const { return map_; }
  // An error if the map is too large to send to a client.
  [[nodiscard]] const Result<stream::EncodedMap>& encoded_map() const { return encoded_map_; }

  [[nodiscard]] virtual Result<std::unique_ptr<Game>> create_game(
      const Settings& settings) const = 0;
  // Optional: lines that the ground texture shows as roads.
  [[nodiscard]] virtual std::vector<std::vector<Vec3>> roads() const { return {}; }
  // Optional: plays a whole match with the game's best bots, on this thread, and returns its last
  // status. That is not over if it was stopped.
  [[nodiscard]] virtual Result<Status> play_with_bots(const Settings& settings, int players,
                                                      const std::stop_token& stop) const;

 private:
  const GameType& type_;
  stream::MapInfo map_;
  Result<stream::EncodedMap> encoded_map_;
};

// One match's simulation. It sees no clock, socket or file, and one thread at a time calls it.
class Game {
 public:
  explicit Game(const Level& level);
  virtual ~Game() = default;

  [[nodiscard]] const Level& level() const { return *level_; }
  [[nodiscard]] const GameType& type() const { return level_->type(); }
  // The last two stages of a tick call the broadcaster's capture() and publish().
  [[nodiscard]] stream::Broadcaster& broadcaster() { return broadcaster_; }
  [[nodiscard]] stream::SplitMessage welcome(stream::Greeting greeting) const;
  [[nodiscard]] CommandResult result_of(std::uint32_t sequence) const;
  // hash() and save(), on this thread alone.
  [[nodiscard]] std::uint64_t state_hash() const;
  [[nodiscard]] Bytes saved_state();

  // Runs one tick in the caller's oneTBB arena. The timing is valid until the next tick.
  virtual const engine::TickTiming& tick(std::span<const Command> commands,
                                         const engine::Schedule& schedule) = 0;
  // The last tick's results. A command with no result was accepted.
  [[nodiscard]] virtual std::span<const CommandResult> results() const = 0;
  // Called in place of tick() during a pause, to pass the scene to the broadcaster's hold(). The
  // seat changes are those that the next tick will be given.
  virtual void hold(std::span<const Command> seat_changes) = 0;

  [[nodiscard]] virtual Status status() const = 0;
  [[nodiscard]] virtual std::vector<Player> players() const = 0;

  // A game that restores what this one saved must go on with the same hash at every tick.
  // The forks are for a large state, and must not affect the result.
  [[nodiscard]] virtual std::uint64_t hash(Fork& fork) const = 0;
  [[nodiscard]] virtual StateEncoder save(Fork& fork) = 0;
  // It changes nothing if it fails.
  [[nodiscard]] virtual Result<> restore(ByteView state) = 0;

  // The rest are optional.

  // Lines for every client, from the last tick.
  [[nodiscard]] virtual std::span<const std::string> messages() const { return {}; }
  // The error that ended the match, if its script failed. The match then counts as stopped.
  [[nodiscard]] virtual std::string_view script_error() const { return {}; }
  // What a client needs of the rules, for its Welcome.
  [[nodiscard]] virtual stream::GameFields describe(flatbuffers::FlatBufferBuilder& builder) const;
  // The data of that seat's SeatState, in a game that takes Input.
  [[nodiscard]] virtual Bytes seat_state(PlayerId /*seat*/) const { return {}; }
  // Prepares the Survey that answers a player's Preview. Empty if there is no answer.
  [[nodiscard]] virtual Query query(PlayerId seat, const wire::Preview& preview);
  // Prepares the Survey that is broadcast to every client. Empty if it has not changed.
  [[nodiscard]] virtual Query shared_query() { return {}; }
  // Up to kMaxDebugLines pairs of points, drawn for a client that has turned diagnostics on.
  [[nodiscard]] virtual std::vector<Vec3> debug_lines(stream::View view) const;
  // The entities that an Action can refer to. See PlacedEntity.
  [[nodiscard]] virtual std::vector<PlacedEntity> placed_entities() const { return {}; }

 private:
  std::shared_ptr<const Level> level_;
  stream::Broadcaster broadcaster_;
};

}  // namespace redoubt::game
