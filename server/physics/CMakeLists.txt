redoubt_module(physics
  SOURCES box_grid.cpp confine.cpp contacts.cpp free_flight.cpp geometry.cpp ground.cpp groups.cpp
          manifolds.cpp projectile.cpp raycast.cpp rigid_body.cpp
          scenery.cpp scenery_contacts.cpp simulation.cpp sleep.cpp solver.cpp world.cpp
          vehicles/raycast_vehicle.cpp vehicles/scenery_shape.cpp vehicles/simulation.cpp
          vehicles/world.cpp
  PUBLIC Redoubt::core
  PRIVATE ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
target_include_directories(redoubt_physics SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
