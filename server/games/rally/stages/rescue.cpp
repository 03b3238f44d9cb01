#include <algorithm>

#include "server/games/rally/stages/stages.hpp"
#include "server/games/rally/starting_grid.hpp"

namespace redoubt::rally {
namespace {

// A car is stuck if it tries to drive for so long, and stays so near one place.
struct StuckLimit {
  Tick ticks = 0;
  float distance_m = 0;
};

// A player may be turning on the spot on purpose, which the AI never does.
StuckLimit stuck_limit(const Driver& driver) {
  return driver.seat != kNoPlayer ? StuckLimit{to_ticks(5), 6} : StuckLimit{to_ticks(4.5F), 10};
}

constexpr Tick kTippedTicks = 40;
constexpr float kTippedUp = 0.35F;
constexpr float kSlowMps = 5;
constexpr Tick kResetTicks = 2 * kTicksPerSecond;  // between resets that a driver asks for
constexpr float kClearOfCarsM = 4.5F;

Distress::Kind watch(const Course& course, const Progress& progress, const physics::Body& body,
                     StuckLimit limit, Car& car) {
  const bool is_slow = glm::length(body.velocity) < kSlowMps;
  const bool is_tipped = up_of(body).y < kTippedUp && is_slow;
  car.tipped_ticks = is_tipped ? car.tipped_ticks + 1 : 0;
  const bool tries = car.controls.throttle != 0 && !car.controls.handbrake;
  if (tries && glm::distance(body.position, car.anchor) < limit.distance_m) {
    ++car.stuck_ticks;
  } else {
    car.anchor = body.position;
    car.stuck_ticks = 0;
  }
  const bool asks = car.controls.reset && is_slow && progress.tick - car.rescued_at >= kResetTicks;
  if (asks || car.tipped_ticks >= kTippedTicks || body.position.y < course.abyss_y) {
    return Distress::Kind::wrecked;
  }
  return car.stuck_ticks >= limit.ticks ? Distress::Kind::stuck : Distress::Kind::none;
}

}  // namespace

void rescue_cars(const Setup& setup, const Progress& progress, const Index& index,
                 const Drivers& drivers, Vehicles& vehicles, Cars& cars, Plans& plans,
                 Distress& distress, Events& events, Fork& fork) {
  const Course& course = setup.course;
  distress.cars.resize(cars.size());
  index.for_each_car(fork, [&](CarIndex car) {
    distress.cars[car] =
        watch(course, progress, vehicles[car].body, stuck_limit(drivers[car]), cars[car]);
  });

  std::vector<Vec3> taken;
  for (CarIndex car = 0; car < cars.size(); ++car) {
    if (distress.cars[car] == Distress::Kind::none) continue;
    const bool is_stuck = distress.cars[car] == Distress::Kind::stuck;
    const physics::Body body = vehicles[car].body;
    const float least_m = is_stuck ? stuck_limit(drivers[car]).distance_m : 0;
    const auto is_another = [&](CarIndex other) { return other != car; };
    const std::optional<Vec3> site = course.site_near(body.position, [&](Vec3 each) {
      return glm::distance(each, body.position) >= least_m &&
             !index.cars.nearest(each, kClearOfCarsM, is_another) &&
             std::ranges::count(taken, each) == 0;
    });
    if (!site) continue;
    taken.push_back(*site);
    // One that was stuck faces away from what held it.
    place(vehicles[car], *site, flat(is_stuck ? *site - body.position : forward_of(body)));
    cars[car] = {.drivetrain = cars[car].drivetrain,
                 .rescued_at = progress.tick,
                 .rescues = cars[car].rescues + 1};
    plans[car] = {};
    events.push_back({Event::Kind::rescue, body.id, *site});
  }
}

}  // namespace redoubt::rally
