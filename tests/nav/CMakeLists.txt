redoubt_tests(nav
  SOURCES carving_test.cpp field_test.cpp mesh_test.cpp pathfinder_test.cpp
  LINK Redoubt::nav Redoubt::terrain Redoubt::engine Redoubt::defense)
