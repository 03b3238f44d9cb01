#include "server/bench/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "server/content/content.hpp"
#include "server/engine/pool.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "server/games/defense/shapes.hpp"
#include "server/terrain/generate.hpp"

namespace redoubt::bench {
namespace {

constexpr float kSmallestFieldM = 512;
constexpr float kEnemiesPerM2 = 0.4F;
constexpr float kEnemiesInView = 10'000;
// Towers go up over this long, as players would build them, so they do not all fire in one tick.
constexpr Tick kBuildingTicks = to_ticks(2.4F);
// Long enough for the last of them to land its first shell.
constexpr Tick kSiegeWarmUpTicks = to_ticks(5);

float field_side_m(const SceneOptions& options) {
  const auto enemies = static_cast<float>(options.enemies);
  if (options.per_m2) return std::round(std::sqrt(enemies / *options.per_m2) / kCellM) * kCellM;
  const float partitions = std::ceil(std::sqrt(enemies / kEnemiesPerM2) / kPartitionM);
  return std::clamp(partitions * kPartitionM, kSmallestFieldM, terrain::kMaxSideM);
}

// The boxes of the stock baseline: the same 400 in the same places, and more on a larger field.
std::vector<Box> scatter_boxes(float side_m) {
  std::mt19937 random(1);
  const auto coordinate = [&] {
    return 4 + ((side_m - 8) * static_cast<float>(random() >> 8U) * 0x1p-24F);
  };
  std::vector<Box> boxes;
  while (static_cast<float>(boxes.size()) < 400 * square(side_m / kSmallestFieldM)) {
    const Vec3 foot{coordinate(), 0, coordinate()};
    if (std::max(std::abs(foot.x - (side_m / 2)), std::abs(foot.z - (side_m / 2))) < 12) continue;
    boxes.push_back({foot - Vec3{2, 0, 2}, foot + Vec3{2, 4, 2}});
  }
  return boxes;
}

Result<terrain::Map> make_map(const SceneOptions& options) {
  if (!options.map.empty()) return content::load_map(options.map);
  const float side_m = field_side_m(options);
  if (side_m < kPartitionM || side_m > terrain::kMaxSideM) {
    return fail(
        "--density",
        fmt::format("{} enemies would need a field of {} m a side, and it can be {} to {} m",
                    options.enemies, side_m, kPartitionM, terrain::kMaxSideM),
        "change it, or --enemies");
  }
  const Vec2 size{side_m, side_m};
  terrain::Map map{
      .name = options.name, .source = options.name, .base = terrain::Marker{size * 0.5F}};
  map.terrain = options.name == "siege" ? terrain::generate_terrain({.size_m = size})
                                        : terrain::flat_ground(size);
  if (options.name == "horde") map.terrain.blocks = scatter_boxes(side_m);
  for (const Vec2 share : {Vec2{0, 0.5F}, Vec2{1, 0.5F}, Vec2{0.5F, 0}, Vec2{0.5F, 1}}) {
    map.spawns.push_back({Vec2{1.5F, 1.5F} + share * (side_m - 3)});
  }
  return map;
}

void add_prop(defense::State& state, physics::ShapeId shape, Vec3 position, Vec3 velocity = {}) {
  state.bodies.add(
      {.id = state.ids.take(), .shape = shape, .position = position, .velocity = velocity},
      {.role = shape == defense::shape::crate ? defense::Role::crate : defense::Role::ball});
}

// A 5x5x5 stack of crates, and five heavy balls on their way to it.
void add_stack(defense::State& state, Vec3 foot) {
  const auto offset_m = [](int index) { return static_cast<float>(index - 2) * 1.02F; };
  for (int i = 0; i < 125; ++i) {
    const int floor = i / 25;
    add_prop(state, defense::shape::crate,
             foot + Vec3{offset_m(i % 5), 0.5F + static_cast<float>(floor), offset_m(i / 5 % 5)});
  }
  for (int i = 0; i < 5; ++i) {
    add_prop(state, defense::shape::heavy_ball,
             foot + Vec3{-10 - (3 * static_cast<float>(i)), 4, offset_m(i)}, {15, 2, 0});
  }
}

}  // namespace

std::span<const defense::Command> Defender::next_commands(const defense::Game& game) {
  constexpr std::size_t kStandingWalls = 16;
  const defense::Level& level = *game.setup().level;
  const std::vector<defense::StructureKind>& kinds = game.setup().rules->structures;
  const std::vector<defense::Structure>& structures = game.state().structures.list;
  const auto wall = static_cast<KindId>(
      std::ranges::find(kinds, defense::Weapon::none, &defense::StructureKind::weapon) -
      kinds.begin());
  const auto walls =
      static_cast<std::size_t>(std::ranges::count(structures, wall, &defense::Structure::kind));

  commands_.clear();
  if (sequence_ == 0) order(game::Join{});
  const std::size_t due = std::min<std::size_t>(
      towers_, std::size_t{towers_} * (game.state().progress.tick + 1) / kBuildingTicks);
  for (std::size_t towers = structures.size() - walls; towers < due;) {
    const auto kind = static_cast<KindId>(random_.below(static_cast<std::uint32_t>(kinds.size())));
    if (kind == wall) continue;
    build_somewhere(level, kind);
    ++towers;
  }
  if (walls < kStandingWalls) {
    build_somewhere(level, wall);
  } else {
    order(defense::Sell{std::ranges::find(structures, wall, &defense::Structure::kind)->id});
  }
  return commands_;
}

void Defender::order(decltype(defense::Command::action) action) {
  commands_.push_back({0, ++sequence_, action});
}

void Defender::build_somewhere(const defense::Level& level, KindId kind) {
  const Vec2 size = level.terrain->size_m;
  order(defense::Build{kind, cell_at({random_.between(0, size.x), random_.between(0, size.z)})});
}

Result<std::unique_ptr<Scene>> Scene::make(const SceneOptions& options) {
  if (options.name == "stacks" && !options.map.empty())
    return fail("--map", "the stacks stand on their own flat field", "leave it out");
  engine::PoolFork fork;
  const auto level = make_map(options).and_then(
      [&](terrain::Map map) { return defense::bake_level(std::move(map), fork); });
  if (!level) return fail(level.error());
  Result<defense::Rules> rules = defense::load_rules(defense::kDefaultRules);
  if (!rules) return fail(rules.error());
  const defense::Setup setup{*level, std::make_shared<const defense::Rules>(std::move(*rules)),
                             options.seed};

  auto scene = std::make_unique<Scene>();
  if (options.name == "horde") {
    scene->start_horde(options, setup);
  } else if (options.name == "siege") {
    scene->start_siege(options, setup);
  } else if (const Result<> started = scene->start_stacks(options, setup); !started) {
    return fail(started.error());
  }
  return scene;
}

// All look at the middle of the field. Null if there are none.
defense::Publisher* Scene::seat_viewers(const SceneOptions& options, const defense::Setup& setup) {
  const std::uint32_t viewers = options.viewers.value_or(options.name == "siege" ? 1 : 0);
  if (viewers == 0) return nullptr;
  const Vec2 size = setup.level->terrain->size_m;
  const float share =
      kEnemiesInView / std::max(kEnemiesInView, static_cast<float>(options.enemies));
  const Vec2 view =
      options.view_m ? Vec2{*options.view_m, *options.view_m} : size * std::sqrt(share);
  broadcaster_.emplace(*setup.level->terrain);
  for (std::uint32_t i = 0; i < viewers; ++i) {
    stream::MessageSink& sink = i == 0 && options.first_viewer ? *options.first_viewer : null_sink_;
    broadcaster_->set_view(broadcaster_->add_viewer(sink),
                           {(size - view) * 0.5F, (size + view) * 0.5F});
  }
  return &publisher_.emplace(*broadcaster_, *setup.rules);
}

void Scene::start_horde(const SceneOptions& options, defense::Setup setup) {
  setup.load = {.enemies = options.enemies, .props = options.bodies.value_or(options.enemies / 20)};
  game_.emplace(setup, seat_viewers(options, setup));
  tick(engine::kForkJoin);  // spawns the enemies
}

void Scene::start_siege(const SceneOptions& options, defense::Setup setup) {
  const std::uint32_t bodies = options.bodies.value_or(options.enemies / 125);
  setup.load = {.enemies = options.enemies, .vehicles = bodies / 2, .props = bodies - (bodies / 2)};
  defender_.emplace(options.towers.value_or(options.enemies / 250), options.seed);
  game_.emplace(setup, seat_viewers(options, setup));
  for (Tick i = 0; i < kSiegeWarmUpTicks; ++i) tick(engine::kForkJoin);
}

Result<> Scene::start_stacks(const SceneOptions& options, defense::Setup setup) {
  setup.load = defense::SteadyLoad{};
  setup.physics_substeps = 2;  // awake stacks need two to stand
  const Vec3 centre = setup.level->base;
  game_.emplace(setup, seat_viewers(options, setup));
  defense::Checkpoint checkpoint = game_->save();
  // On the scene's own field, the middle row and column of stacks stand astride borders.
  for (const float x : {-80.0F, 0.0F, 80.0F}) {
    for (const float z : {-80.0F, 0.0F, 80.0F})
      add_stack(checkpoint.state, {centre.x + x, centre.y, centre.z + z});
  }
  return game_->restore(std::move(checkpoint));
}

const engine::TickTiming& Scene::tick(const engine::Schedule& schedule) {
  return game_->tick(
      defender_ ? defender_->next_commands(*game_) : std::span<const defense::Command>(), schedule);
}

}  // namespace redoubt::bench
