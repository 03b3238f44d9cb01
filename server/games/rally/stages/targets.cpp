#include "server/games/rally/stages/skill.hpp"
#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

constexpr float kArrivedM = 5;

}  // namespace

void find_flags(const Setup& setup, const Progress& progress, const Index& index,
                const Vehicles& vehicles, const Drivers& drivers, const Flags& flags, Plans& plans,
                Fork& fork) {
  if (!progress.is_racing()) return;
  index.for_each_car(fork, [&](CarIndex car) {
    const Driver& driver = drivers[car];
    if (driver.seat != kNoPlayer) return;
    const physics::Body& body = vehicles[car].body;
    Plan& plan = plans[car];
    const bool needs_target =
        !plan.has_target || glm::distance(body.position, plan.target) < kArrivedM;
    const bool looks = (progress.tick + body.id) % skill_of(driver.strength).reaction_ticks == 0;
    if (!needs_target && !looks && !driver.carries_flag) return;

    plan.has_target = true;
    if (driver.carries_flag) {
      plan.target = setup.course.home_of(driver.team);
      plan.is_chasing = false;
      return;
    }
    const auto flag =
        index.flags.nearest(body.position, PointIndex::kAnywhereM, [&](std::uint32_t i) {
          return flags.list[i].carrier == kNoEntity || flags.list[i].carrier_team != driver.team;
        });
    if (flag) {
      plan.target = flags.list[*flag].at;
    } else if (needs_target || plan.is_chasing) {
      Random random(setup.seed, progress.tick, body.id);
      plan.target = setup.random_site(random);
    }
    plan.is_chasing = flag.has_value();
  });
}

}  // namespace redoubt::rally
