#include "server/games/rally/starting_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/physics/raycast.hpp"

namespace redoubt::rally {
namespace {

// Enough for a tilted car's wheels to clear the steepest site.
constexpr float kDropHeightM = 0.35F;
constexpr std::uint32_t kCratesInAStack = 5;

Quat facing(Vec2 heading) {
  const Vec2 unit = direction(heading);
  if (unit.z < -0.9999F) return {0, 0, 1, 0};
  return glm::normalize(Quat{1 + unit.z, 0, unit.x, 0});
}

Strength strength_of(const Setup& setup, std::size_t car) {
  const std::vector<Strength>& listed = setup.rules.ai;
  // Teams alternate, and each gets the whole list.
  if (!listed.empty()) return listed[car / (setup.rules.teams ? 2 : 1) % listed.size()];
  if (setup.difficulty == game::Difficulty::normal) return Strength::average;
  return setup.difficulty == game::Difficulty::easy ? Strength::weak : Strength::strong;
}

std::vector<Vec3> shuffled_sites(const Setup& setup) {
  std::vector<Vec3> sites = setup.course.sites;
  Random random(setup.seed);
  for (auto left = static_cast<std::uint32_t>(sites.size()); left > 1; --left) {
    std::swap(sites[left - 1], sites[random.below(left)]);
  }
  return sites;
}

// Teams start round their homes. Otherwise cars start anywhere.
void add_cars(const Setup& setup, std::vector<Vec3>& free_sites, State& state) {
  const Fleet fleet{state.vehicles, state.drivers, state.cars, state.plans};
  std::array<std::vector<Vec3>, 2> sites;
  const std::size_t sides = setup.rules.teams ? 2 : 1;
  for (std::size_t side = 0; side < sides; ++side) {
    if (setup.rules.teams) {
      const Vec3 home = setup.course.home_of(static_cast<int>(side) + 1);
      std::ranges::stable_sort(free_sites, std::greater(),
                               [&](Vec3 site) { return glm::distance(site, home); });
    }
    const std::size_t count = (setup.rules.cars + sides - 1 - side) / sides;
    sites[side].assign(free_sites.rbegin(),
                       free_sites.rbegin() + static_cast<std::ptrdiff_t>(count));
    free_sites.resize(free_sites.size() - count);
  }
  for (std::size_t car = 0; car < setup.rules.cars; ++car) {
    const auto team = static_cast<Team>(setup.rules.teams ? 1 + (car % 2) : kNoTeam);
    fleet.add(setup, state.ids.next(), team, sites[car % sides][car / sides]);
  }
}

// A row of three with two on top.
void add_stack(const Setup& setup, Vec3 site, std::uint32_t count, Random& random, State& state) {
  const float side_m = 2 * kPhysics.loose_shape.half_extents_m.x;
  const Vec2 along = direction({random.between(-1, 1), random.between(0.1F, 1)});
  for (std::uint32_t i = 0; i < count; ++i) {
    const float row = i < 3 ? 0 : 1;
    const float place = static_cast<float>(i) - 1 - (row * 2.5F);
    const Vec3 above = site + at_height(along * (place * side_m * 1.1F), 1);
    const auto floor = cast_ray(*setup.course.scenery, above, {0, -2, 0});
    const float y =
        (floor ? above.y - (2 * floor->fraction) : site.y) + (side_m * (0.65F + (1.2F * row)));
    state.crates.list.push_back(
        {.id = state.ids.next(), .position = at_height(flat(above), y), .rotation = facing(along)});
  }
}

// Crates are left out once they would take a quarter of the free sites.
void add_crates(const Setup& setup, std::vector<Vec3> free_sites, State& state) {
  Random random(setup.seed, 1);
  const std::size_t stacks = free_sites.size() / 4;
  for (std::size_t stack = 0; stack < stacks && state.crates.list.size() < setup.rules.crates;
       ++stack) {
    std::swap(free_sites[random.below(static_cast<std::uint32_t>(free_sites.size()))],
              free_sites.back());
    const auto left = static_cast<std::uint32_t>(setup.rules.crates - state.crates.list.size());
    add_stack(setup, free_sites.back(), std::min(left, kCratesInAStack), random, state);
    free_sites.pop_back();
  }
}

}  // namespace

Result<> check_room(const Setup& setup) {
  const Rules& rules = setup.rules;
  const std::size_t needed = std::max<std::size_t>(rules.cars, kSeats) + rules.flags;
  if (needed <= setup.course.sites.size()) return {};
  return fail(
      rules.name,
      fmt::format("{} cars and {} flags do not fit on the map {}, which has room for {} in all",
                  needed - rules.flags, rules.flags, setup.course.map().name,
                  setup.course.sites.size()),
      "use fewer, or a larger map");
}

State starting_state(const Setup& setup) {
  State state;
  state.progress.team_scores.resize(setup.rules.teams ? 2 : 0);
  state.flags.replacements_due.resize(setup.rules.flags);
  std::vector<Vec3> free_sites = shuffled_sites(setup);
  add_cars(setup, free_sites, state);
  add_crates(setup, std::move(free_sites), state);
  return state;
}

void place(physics::Vehicle& vehicle, Vec3 site, Vec2 heading) {
  vehicle = {{.id = vehicle.body.id,
              .position = site + Vec3{0, kRideHeightM + kDropHeightM, 0},
              .rotation = facing(heading)}};
}

CarIndex Fleet::add(const Setup& setup, EntityId id, Team team, Vec3 site) const {
  const auto car = static_cast<CarIndex>(vehicles.size());
  place(vehicles.emplace_back(physics::Vehicle{{.id = id}}), site,
        (setup.course.size_m() * 0.5F) - flat(site));
  drivers.push_back({.strength = strength_of(setup, car), .team = team});
  cars.emplace_back();
  plans.emplace_back();
  return car;
}

void Fleet::remove(CarIndex car) const {
  vehicles.erase(vehicles.begin() + car);
  drivers.erase(drivers.begin() + car);
  cars.erase(cars.begin() + car);
  plans.erase(plans.begin() + car);
}

}  // namespace redoubt::rally
