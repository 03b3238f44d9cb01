#include "server/games/rally/world.hpp"

#include <utility>

#include "server/games/rally/starting_grid.hpp"

namespace redoubt::rally {

World::World(Setup match, stream::Broadcaster& viewers)
    : setup(std::move(match)),
      broadcaster(viewers),
      state(starting_state(setup)),
      index(setup.course.size_m()),
      simulation(setup.course.scenery, kPhysics, index.partitions) {}

}  // namespace redoubt::rally
