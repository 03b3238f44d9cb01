#include "server/physics/simulation.hpp"

#include <algorithm>

#include "server/physics/free_flight.hpp"
#include "server/physics/partitions.hpp"
#include "server/physics/projectile.hpp"
#include "server/physics/world.hpp"
#include "shared/core/check.hpp"

namespace redoubt::physics {
namespace {

constexpr std::size_t kBodiesPerTask = 32;
// A partition with more awake bodies gets further worlds, so that it spreads over the threads.
constexpr std::size_t kBodiesPerWorld = 12;
constexpr std::size_t kStepNs = 2500;  // for each body
// A body in a packed stack has 26 neighbours. Far more means that bodies are inside each other, and
// finding every pair of those would take time and memory quadratic in their number.
constexpr std::size_t kMaxNeighbours = 64;
constexpr float kBodyCellM = 4;
constexpr float kLeastHalfExtentM = 0.01F;

enum class Activity : std::uint8_t { moving, airborne, settled, asleep, projectile };

// The little that the serial part needs to know of a body.
struct Summary {
  std::uint32_t world;  // that it prefers
  Activity activity;
};

struct alignas(64) PairList {
  std::vector<Pair> pairs;
};

// All that the body could touch this tick, unless it is hit. A slow body's does not depend on its
// velocity, so it keeps its neighbours when it falls asleep.
Box reach_of(const Body& body, const Shape& shape) {
  const Box bounds = solid_of(body, shape).bounds();
  if (is_slow(body)) return swept(bounds, {}, 2 * kSkinM);
  const float turn = shape.form == Form::box ? glm::length(body.spin) * kTickSeconds : 0;
  const float swing_m = std::min(turn, 1.0F) * glm::length(shape.half_extents_m);
  return swept(bounds, body.velocity * kTickSeconds, (2 * kSkinM) + swing_m);
}

bool is_finite(const Body& body) {
  const Quat& q = body.rotation;
  return std::isfinite(sum_of(body.position + body.velocity + body.spin) + (1 / glm::dot(q, q)));
}

std::vector<Shape> checked(std::vector<Shape> shapes) {
  for (Shape& shape : shapes) {
    if (shape.form == Form::sphere) shape.half_extents_m = Vec3{shape.half_extents_m.x};
    REDOUBT_CHECK(min_of(shape.half_extents_m) >= kLeastHalfExtentM && shape.mass_kg > 0);
  }
  return shapes;
}

}  // namespace

class Simulation::Worlds {
 public:
  Worlds(std::shared_ptr<const Scenery> scenery, std::vector<Shape> shapes, int substeps)
      : shapes_(checked(std::move(shapes))),
        substeps_(substeps),
        partitions_(scenery->size_m()),
        statics_(std::move(scenery)) {
    REDOUBT_CHECK(substeps >= 1);
  }

  void step(std::span<Body> bodies, std::span<const Fixture> fixtures, Fork& fork) {
    ++tick_;
    if (bodies.empty()) return;
    make_room(bodies);
    for_each_body(fork, [&](BodyIndex body) { measure(body); });
    fork.invoke([&] { grid_.build(reaches_, kBodyCellM); },
                [&] { statics_.set_fixtures(fixtures); });
    for_each_body(fork, [&](BodyIndex body) { find_neighbours(body); });
    form_groups();
    hand_over();
    step_worlds(fork);
  }

  void reset() {
    for (std::unique_ptr<World>& world : worlds_) {
      if (world && world->impulses_of(tick_) == nullptr) world.reset();
    }
    ++tick_;
  }

 private:
  void make_room(std::span<Body> bodies) {
    bodies_ = bodies;
    reaches_.resize(bodies.size());
    summaries_.resize(bodies.size());
    surroundings_.resize(bodies.size());
    pair_lists_.resize(std::max(pair_lists_.size(), task_count()));
    loads_.resize(partitions_.count());
  }

  [[nodiscard]] std::size_t task_count() const {
    return (bodies_.size() + kBodiesPerTask - 1) / kBodiesPerTask;
  }

  template <class Visit>
  void for_each_body(Fork& fork, Visit visit) {
    fork.each_chunk(bodies_.size(), kBodiesPerTask, [&](std::size_t first, std::size_t end) {
      for (std::size_t body = first; body < end; ++body) visit(static_cast<BodyIndex>(body));
    });
  }

  [[nodiscard]] const Shape& shape_of(BodyIndex body) const { return shapes_[bodies_[body].shape]; }

  void measure(BodyIndex index) {
    Body& body = bodies_[index];
    REDOUBT_CHECK(body.id != kNoEntity && body.shape < shapes_.size() && is_finite(body));
    body.velocity = limited(body.velocity, kMaxSpeedMps);
    const Shape& shape = shape_of(index);
    reaches_[index] = shape.projectile ? BoxGrid::kAbsent : reach_of(body, shape);
  }

  // Of other bodies it reads only what no task writes: a projectile moves here, but is not in the
  // grid.
  void find_neighbours(BodyIndex index) {
    Body& body = bodies_[index];
    const Shape& shape = shape_of(index);
    if (shape.projectile) {
      fly(index);
      return;
    }
    Surroundings around;
    for_each_neighbour(index, reaches_[index], [&](BodyIndex other) {
      if (!shape.never_sleeps) around.add(bodies_[other].id);
      if (body.id < bodies_[other].id) {
        pair_lists_[index / kBodiesPerTask].pairs.push_back({index, other});
      }
    });
    const bool is_airborne =
        !body.touching && substeps_ == 1 && is_clear_of_scenery(statics_, reaches_[index]);
    Activity activity = is_airborne ? Activity::airborne : Activity::moving;
    if (!shape.never_sleeps) {
      if (!is_airborne)
        statics_.for_each_fixture(reaches_[index], [&](const Box& box) { around.add(box); });
      if (check_settled(body, around))
        activity = body.asleep ? Activity::asleep : Activity::settled;
    }
    surroundings_[index] = around;
    summaries_[index] = {partitions_.preferred_by(body), activity};
  }

  template <class Visit>
  void for_each_neighbour(BodyIndex body, const Box& reach, Visit visit) const {
    grid_.for_each_overlapping(reach, kMaxNeighbours, [&](BodyIndex other) {
      if (other != body) visit(other);
    });
  }

  void fly(BodyIndex index) {
    Body& body = bodies_[index];
    Flight flight(body, shape_of(index));
    for_each_neighbour(index, reach_of(body, shape_of(index)), [&](BodyIndex other) {
      flight.pass(solid_of(bodies_[other], shape_of(other)), bodies_[other].velocity);
    });
    flight.finish(statics_, body);
    body.world = partitions_.preferred_by(body);
    summaries_[index] = {body.world, Activity::projectile};
  }

  void form_groups() {
    groups_.start(bodies_.size());
    for (PairList& list : pair_lists_) {
      for (const Pair pair : list.pairs) groups_.join(pair);
      list.pairs.clear();
    }
    groups_.finish();
  }

  // Gives each group with a moving body to a world, unless it is one body in free flight, and puts
  // the others to sleep.
  void hand_over() {
    for (const std::uint32_t world : occupied_) {
      leaders_[world].clear();
      sizes_[world] = 0;
      loads_[world % partitions_.count()] = 0;
    }
    occupied_.clear();
    for (BodyIndex leader = 0; leader < bodies_.size(); ++leader) {
      if (!groups_.is_leader(leader)) continue;
      bool moving = false;
      std::uint32_t members = 0;
      groups_.for_each_member(leader, [&](BodyIndex body) {
        ++members;
        moving = moving || summaries_[body].activity <= Activity::airborne;
      });
      if (members == 1 && summaries_[leader].activity == Activity::airborne) {
        Body& body = bodies_[leader];
        fall_freely(body);
        body.world = summaries_[leader].world;
        note_motion(body, shape_of(leader), surroundings_[leader]);
        continue;
      }
      if (moving) {
        assign(leader, members, members == 1 ? summaries_[leader].world : elect_world(leader));
        continue;
      }
      groups_.for_each_member(leader, [&](BodyIndex body) {
        if (summaries_[body].activity != Activity::settled) return;
        put_to_sleep(bodies_[body], surroundings_[body]);
      });
    }
  }

  // The world that most of the group prefer. On a tie, the first to reach that count.
  std::uint32_t elect_world(BodyIndex leader) {
    votes_.resize(partitions_.count());
    std::uint32_t elected = summaries_[leader].world;
    groups_.for_each_member(leader, [&](BodyIndex body) {
      const std::uint32_t world = summaries_[body].world;
      if (++votes_[world] > votes_[elected]) elected = world;
    });
    groups_.for_each_member(leader, [&](BodyIndex body) { votes_[summaries_[body].world] = 0; });
    return elected;
  }

  // A partition's worlds are numbered a whole count of partitions apart.
  void assign(BodyIndex leader, std::uint32_t members, std::uint32_t partition) {
    const std::size_t world =
        partition + (loads_[partition] / kBodiesPerWorld * partitions_.count());
    loads_[partition] += members;
    if (world >= worlds_.size()) {
      worlds_.resize(world + 1);
      leaders_.resize(world + 1);
      sizes_.resize(world + 1);
    }
    if (!worlds_[world])
      worlds_[world] = std::make_unique<World>(static_cast<std::uint32_t>(world));
    if (leaders_[world].empty()) occupied_.push_back(static_cast<std::uint32_t>(world));
    leaders_[world].push_back(leader);
    sizes_[world] += members;
  }

  void step_worlds(Fork& fork) {
    const Scene scene{tick_,         substeps_, bodies_,   shapes_,
                      surroundings_, worlds_,   &statics_, &groups_};
    const auto cost_ns = [&](std::size_t task) { return sizes_[occupied_[task]] * kStepNs; };
    fork.each(occupied_.size(), cost_ns, [&](std::size_t task) {
      worlds_[occupied_[task]]->step(scene, leaders_[occupied_[task]]);
    });
  }

  std::vector<Shape> shapes_;
  int substeps_;
  Partitions partitions_;
  Statics statics_;
  std::uint64_t tick_ = 0;

  // By body, and only for one step.
  std::span<Body> bodies_;
  std::vector<Box> reaches_;
  std::vector<Summary> summaries_;
  std::vector<Surroundings> surroundings_;
  BoxGrid grid_;
  std::vector<PairList> pair_lists_;  // one for each task
  Groups groups_;

  // By world.
  std::vector<std::unique_ptr<World>> worlds_;
  std::vector<std::vector<BodyIndex>> leaders_;
  std::vector<std::uint32_t> sizes_;  // in bodies
  std::vector<std::uint32_t> occupied_;

  // By partition.
  std::vector<std::uint32_t> loads_;  // the bodies given to its worlds
  std::vector<std::uint32_t> votes_;  // all zero between elections
};

Simulation::Simulation(std::shared_ptr<const Scenery> scenery, std::vector<Shape> shapes,
                       int substeps)
    : worlds_(std::make_unique<Worlds>(std::move(scenery), std::move(shapes), substeps)) {}

Simulation::~Simulation() = default;

void Simulation::step(std::span<Body> bodies, std::span<const Fixture> fixtures, Fork& fork) {
  worlds_->step(bodies, fixtures, fork);
}

void Simulation::reset() { worlds_->reset(); }

}  // namespace redoubt::physics
