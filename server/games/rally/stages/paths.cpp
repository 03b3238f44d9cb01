#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

constexpr std::size_t kPathCorners = 4;
constexpr Tick kPathTicks = kTicksPerSecond;
// A target that has moved less than this keeps its path.
constexpr float kSameGoalM = 4;

// The budget is a count, since one of time would make a match depend on its machine.
std::size_t searches_per_tick(std::size_t cars) { return 4 + (cars / 16); }

}  // namespace

void find_paths(const Setup& setup, const Progress& progress, const Index& index,
                const Vehicles& vehicles, const Drivers& drivers, Plans& plans,
                PathRequests& requests, Fork& fork) {
  if (!progress.is_racing() || plans.empty()) return;
  requests.granted.assign(plans.size(), 0);
  // Each tick starts where the last could have stopped, so that no car waits for ever.
  std::size_t budget = searches_per_tick(plans.size());
  std::size_t car = progress.tick * budget % plans.size();
  for (std::size_t asked = 0; asked < plans.size() && budget > 0; ++asked) {
    const Plan& plan = plans[car];
    if (drivers[car].seat == kNoPlayer &&
        (progress.tick >= plan.path_expires_at ||
         glm::distance(plan.target, plan.path_goal) > kSameGoalM)) {
      requests.granted[car] = 1;
      --budget;
    }
    if (++car == plans.size()) car = 0;
  }

  index.for_each_car(fork, [&](CarIndex each) {
    if (requests.granted[each] == 0) return;
    Plan& plan = plans[each];
    const Vec3 foot = vehicles[each].body.position - Vec3{0, kRideHeightM, 0};
    setup.course.pathfinder.find_path(foot, plan.target, kPathCorners, plan.corners);
    plan.path_goal = plan.target;
    plan.path_expires_at = progress.tick + kPathTicks;
  });
}

}  // namespace redoubt::rally
