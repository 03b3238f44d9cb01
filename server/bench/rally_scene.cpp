#include "server/bench/rally_scene.hpp"

#include <algorithm>

#include "server/content/content.hpp"
#include "server/engine/pool.hpp"
#include "server/games/rally/rally.hpp"
#include "server/games/rally/wire/messages.hpp"
#include "server/terrain/generate.hpp"

namespace redoubt::bench {
namespace {

constexpr float kFieldM2PerCar = 256;
constexpr Tick kRallyWarmUpTicks = rally::kCountdownTicks + (6 * kTicksPerSecond);
constexpr float kDriverViewM = 400;  // as the browser asks for

rally::Rules endless_rules(std::uint32_t cars) {
  using rally::Strength;
  return {.name = "rally",
          .score_to_win = 0,
          .duration_s = 86'400,
          .cars = cars,
          .flags = std::max(1U, cars / 4),
          .crates = cars / 4,
          .ai = {Strength::weak, Strength::average, Strength::strong}};
}

}  // namespace

terrain::Map rally_field(std::uint32_t cars) {
  const float side_m =
      std::clamp(std::sqrt(kFieldM2PerCar * static_cast<float>(cars)), 128.0F, terrain::kMaxSideM);
  terrain::Map map{"field", "field", terrain::generate_terrain({{side_m, side_m}, 1, 12, 80})};
  Random random(1);
  for (std::uint32_t i = 0; i < cars / 10; ++i) {
    const Vec2 corner{random.between(0, side_m - 16), random.between(0, side_m - 16)};
    const Vec3 foot = at_height(corner, map.terrain.ground.height_at(corner));
    map.terrain.blocks.push_back(
        {foot - Vec3{0, 4, 0}, foot + Vec3{random.between(3, 16), 6, random.between(3, 16)}});
  }
  return map;
}

Result<std::unique_ptr<RallyScene>> RallyScene::make(const SceneOptions& options) {
  engine::PoolFork fork;
  const Result<terrain::Map> map =
      options.map.empty() ? rally_field(options.cars)
                          : content::load_map(options.map, rally::game_type().own_maps());
  const auto course =
      map.and_then([&](const terrain::Map& read) { return rally::Course::bake(read, fork); });
  if (!course) return fail(course.error());
  auto created = rally::Game::create({**course, endless_rules(options.cars), options.seed});
  if (!created) return fail(created.error());

  auto scene = std::make_unique<RallyScene>();
  rally::Game& match = *(scene->game_ = std::move(*created));
  const Vec2 middle = (*course)->size_m() * 0.5F;
  const Vec2 half_m = Vec2{0.5F, 0.5F} * options.view_m.value_or(kDriverViewM);
  for (std::uint32_t i = 0; i < options.viewers.value_or(1); ++i) {
    match.broadcaster().set_view(match.broadcaster().add_viewer(scene->sink_),
                                 {middle - half_m, middle + half_m, true});
  }
  match.tick(std::vector<game::Command>{{0, 0, game::Join{1}}, {0, 0, game::Start{}}},
             engine::kForkJoin);
  while (match.status().tick < kRallyWarmUpTicks) scene->tick(engine::kForkJoin);
  return scene;
}

// The player weaves at full throttle.
const engine::TickTiming& RallyScene::tick(const engine::Schedule& schedule) {
  Random random(game_->setup().seed, game_->status().tick / 10);
  const game::Input input{rally::write_controls({.throttle = 1, .steer = random.between(-1, 1)})};
  return game_->tick(std::array{game::Command{0, 0, input}}, schedule);
}

}  // namespace redoubt::bench
