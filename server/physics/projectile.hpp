// A projectile's flight, swept so that it misses nothing at any speed. As with any other body, a
// tick first changes its velocity and then moves it.
#pragma once

#include "server/physics/scenery.hpp"

namespace redoubt::physics {

// One tick of flight. Test it against each nearby body, then call finish().
class Flight {
 public:
  Flight(const Body& projectile, const Shape& shape);

  void pass(const Solid& body, Vec3 velocity);

  // Moves the projectile on, or stops it at the first thing that it touches.
  void finish(const Statics& statics, Body& projectile);

 private:
  template <class Piece>
  void test(const Piece& piece, const Sweep& sweep);
  void test_map_edges(Vec2 size_m);
  void stop_at(float fraction);

  Sweep sweep_;
  float fraction_ = 1;
  bool stopped_ = false;
};

}  // namespace redoubt::physics
