#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {

void index_world(const Setup& setup, const Vehicles& vehicles, const Flags& flags, Index& index,
                 Fork& fork) {
  const Vec2 size_m = setup.course.size_m();
  fork.invoke(
      [&] {
        index.cars.build(vehicles, size_m, [](const auto& car) { return car.body.position; });
      },
      [&] {
        index.flags.build(flags.list, size_m, [](const Flag& flag) { return flag.at; });
        for (CarIndex car = 0; car < vehicles.size(); ++car) {
          index.cars_by_partition.add(index.partitions.preferred_by(vehicles[car].body), car);
        }
        index.cars_by_partition.seal();
      });
}

}  // namespace redoubt::rally
