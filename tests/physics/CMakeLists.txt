redoubt_tests(physics
  SOURCES box_grid_test.cpp confinement_test.cpp determinism_test.cpp motion_test.cpp
          projectile_test.cpp real_meshes_test.cpp seams_test.cpp sleep_test.cpp vehicles_test.cpp
          yard.cpp
  LINK Redoubt::physics Redoubt::engine Redoubt::terrain)
# For the ray test in glm/gtx.
target_compile_definitions(physics_tests PRIVATE GLM_ENABLE_EXPERIMENTAL)
set_target_properties(physics_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
