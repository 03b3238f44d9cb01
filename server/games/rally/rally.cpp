#include "server/games/rally/rally.hpp"

#include <utility>

#include "server/games/rally/game.hpp"
#include "server/games/rally/stages/stages.hpp"
#include "server/games/rally/wire/messages.hpp"
#include "server/terrain/generate.hpp"

namespace redoubt::rally {

// Defined by redoubt_embed() in CMakeLists.txt.
EmbeddedFiles map_files();

namespace {

// Raise it when the same inputs do something else and the reference match does not show it.
constexpr std::uint64_t kRevision = 1;

// A short match, so that a change to the code, to Bullet or to the platform's arithmetic shows.
std::uint64_t hash_reference_match() {
  constexpr Tick kTicks = kCountdownTicks + (6 * kTicksPerSecond);
  terrain::Map map{.terrain = terrain::generate_terrain({.size_m = {64, 64}, .relief_m = 4})};
  map.terrain.blocks.push_back({{28, 0, 28}, {36, 6, 34}});
  SerialFork fork;
  const std::shared_ptr<const Course> course = Course::bake(map, fork).value();
  const std::vector strengths{Strength::weak, Strength::average, Strength::strong};
  Game match(
      {*course, {.teams = true, .cars = 8, .flags = 3, .crates = 5, .ai = strengths}, kRevision});
  const game::Bytes turning =
      write_controls({.throttle = 1, .steer = 0.5F, .handbrake = true, .boost = true});
  const std::vector<game::Command> start{
      {0, 0, game::Join{1}}, {0, 0, game::Start{}}, {0, 0, game::Input{turning}}};
  match.tick(start, engine::kSerial);
  while (match.status().tick < kTicks) match.tick({}, engine::kSerial);
  return match.state_hash();
}

class RallyType final : public game::GameType {
 public:
  RallyType() : GameType("rally", "Drive a car over open ground, and race the others for flags.") {}

  [[nodiscard]] std::vector<std::string_view> stage_names() const override {
    return engine::names_of(tick_stages());
  }

  [[nodiscard]] std::uint64_t simulation_version() const override {
    static const std::uint64_t version = hash_reference_match();
    return version;
  }

  [[nodiscard]] Result<std::shared_ptr<const game::Level>> load_level(
      terrain::Map& map, Fork& fork, const game::LoadProgress& progress) const override {
    return Course::bake(map, fork, progress);
  }

  [[nodiscard]] std::size_t seats() const override { return kSeats; }
  [[nodiscard]] std::size_t input_bytes() const override { return kInputBytes; }
  [[nodiscard]] EmbeddedFiles own_maps() const override { return map_files(); }
  [[nodiscard]] std::vector<std::string> bundled_rules() const override {
    return rally::bundled_rules();
  }

  [[nodiscard]] Result<game::Rules> load_rules(std::string_view name_or_path) const override {
    return read_rules(name_or_path).and_then([&](const game::RulesText& text) {
      return parse_rules(text, name_or_path).map([&](const Rules& rules) {
        return game::Rules{{text}, rules.description};
      });
    });
  }
};

}  // namespace

const game::GameType& game_type() {
  static const RallyType kType;
  return kType;
}

}  // namespace redoubt::rally
