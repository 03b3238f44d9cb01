redoubt_tests(defense
  SOURCES actions_test.cpp arsenal_test.cpp battle_test.cpp building_test.cpp determinism_test.cpp
          floors_test.cpp horde_test.cpp kernels_test.cpp kinds_test.cpp limits_test.cpp
          modes_test.cpp reference_battles_test.cpp rules_file_test.cpp script_test.cpp
          siege_scene_test.cpp test_game.cpp waves_test.cpp
  LINK Redoubt::bench Redoubt::client Redoubt::content Redoubt::host hwy::hwy)

# It replaces operator new, so it is a program of its own.
redoubt_tests(allocation SOURCES allocation_test.cpp LINK Redoubt::bench)
