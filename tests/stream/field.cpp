#include "tests/stream/field.hpp"

namespace redoubt::stream {

Field::Field(const FieldSetup& setup) : random_(setup.seed) {
  terrain::Terrain terrain{.size_m = {setup.side_m, setup.side_m}};
  const int corners = static_cast<int>(setup.side_m / 8) + 1;
  terrain.ground = {corners, corners, 8, {}};
  for (int i = 0; i < corners * corners; ++i) terrain.ground.heights_m.push_back(random_.unit());
  if (setup.mesh) terrain.mesh = {{{0, 3, 0}, {0, 3, 9}, {9, 3, 0}}, {{0, 1, 2}}};
  level.name = "field";
  level.grid = PartitionGrid::covering(terrain.size_m);
  level.terrain = std::make_shared<const terrain::Terrain>(std::move(terrain));
  rules.structures = {{.name = "wall", .health = 200}};

  state.players.seats.resize(2);
  state.horde.partitions.resize(level.grid.count());
  for (std::uint32_t i = 0; i < setup.soldiers; ++i) enlist(state.ids.take(), anywhere());
  publisher.emplace(broadcaster.emplace(*level.terrain), rules);
}

Vec2 Field::anywhere() { return Vec2{random_.unit(), random_.unit()} * level.terrain->size_m.x; }

void Field::enlist(EntityId id, Vec2 place) {
  const Vec2 heading = direction({random_.between(-1, 1), random_.between(-1, 1)});
  state.horde.partitions[level.grid.at(place)].add({.id = id,
                                                    .kind = static_cast<KindId>(id % 2),
                                                    .position = at_height(place, 0),
                                                    .velocity = heading * random_.between(3, 3.6F),
                                                    .health = 30,
                                                    .max_health = 30});
}

void Field::march() {
  const float side_m = level.terrain->size_m.x;
  const auto step = [&](float& place, float& speed) {
    if (place < 1 || place > side_m - 1) speed = std::copysign(speed, (side_m / 2) - place);
    place += (speed + random_.between(-0.3F, 0.3F)) * kTickSeconds;
  };
  std::vector<defense::Soldier> leavers;
  for (PartitionId id = 0; id < level.grid.count(); ++id) {
    defense::PartitionSoldiers& soldiers = state.horde.partitions[id];
    for (std::size_t i = soldiers.size(); i-- > 0;) {
      step(soldiers.x[i], soldiers.vx[i]);
      step(soldiers.z[i], soldiers.vz[i]);
      if (level.grid.at({soldiers.x[i], soldiers.z[i]}) == id) continue;
      leavers.push_back(soldiers.row(i));
      soldiers.remove(i);
    }
  }
  for (const defense::Soldier& soldier : leavers) {
    state.horde.partitions[level.grid.at(flat(soldier.position))].add(soldier);
  }
}

void Field::fight() {
  for (int n = 0; n < 4; ++n) strike_a_soldier();
  enlist(state.ids.take(), anywhere());
  tumble_bodies();
  change_structures();
  state.players.seats[1].credits += 3;
}

void Field::strike_a_soldier() {
  defense::PartitionSoldiers& soldiers = state.horde.partitions[random_.below(level.grid.count())];
  if (soldiers.size() == 0) return;
  const std::size_t i = random_.below(static_cast<std::uint32_t>(soldiers.size()));
  const defense::Soldier soldier = soldiers.row(i);
  const std::uint32_t fate = random_.below(4);
  if (fate >= 2) {
    soldiers.health[i] *= 0.7F;
    return;
  }
  soldiers.remove(i);
  if (fate == 0) {
    events.list.push_back(
        {.kind = defense::EventKind::death, .source = soldier.id, .to = soldier.position});
    return;
  }
  state.bodies.rigid.push_back(
      {.id = soldier.id, .position = soldier.position, .velocity = at_height(soldier.velocity, 1)});
  state.bodies.actors.push_back({.role = defense::Role::thrown_soldier,
                                 .kind = soldier.kind,
                                 .health = 10,
                                 .max_health = 30});
}

void Field::tumble_bodies() {
  auto& [rigid, actors] = state.bodies;
  for (physics::Body& body : rigid) {
    body.position += body.velocity * (4 * kTickSeconds);
    body.rotation = glm::normalize(body.rotation * Quat{1, 0.1F, 0.05F, 0});
  }
  if (rigid.size() < 12) return;
  const std::size_t lander = random_.below(12);
  enlist(rigid[lander].id, flat(rigid[lander].position));
  rigid[lander] = rigid.back();
  actors[lander] = actors.back();
  rigid.pop_back();
  actors.pop_back();
}

void Field::change_structures() {
  auto& list = state.structures.list;
  if (random_.below(2) == 0) {
    list.push_back(
        {.id = state.ids.take(), .owner = 1, .cell = cell_at(anywhere()), .health = 200});
  }
  if (list.empty()) return;
  const auto victim = list.begin() + random_.below(static_cast<std::uint32_t>(list.size()));
  victim->health -= 80;
  if (victim->health <= 0) list.erase(victim);
}

void Field::publish() {
  const float floor_m = level.terrain->mesh.empty() ? 0 : 3;
  for (defense::PartitionSoldiers& soldiers : state.horde.partitions) {
    for (std::size_t i = 0; i < soldiers.size(); ++i) {
      soldiers.y[i] = floor_m + level.terrain->ground.height_at({soldiers.x[i], soldiers.z[i]});
    }
  }
  ++state.progress.tick;
  SerialFork fork;
  publisher->capture({state.progress,
                      state.players,
                      state.structures,
                      state.horde,
                      state.bodies,
                      events,
                      state.mode,
                      {}},
                     fork);
  broadcaster->publish(fork);
  events.list.clear();
}

}  // namespace redoubt::stream
