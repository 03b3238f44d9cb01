add_executable(redoubt-baseline)
redoubt_sources(redoubt-baseline
  cars.cpp horde.cpp main.cpp stacks.cpp stock_crowd.cpp stock_world.cpp)
redoubt_program(redoubt-baseline)
target_compile_definitions(redoubt-baseline PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_include_directories(redoubt-baseline SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(redoubt-baseline PRIVATE
  Redoubt::bench CLI11::CLI11 Recast::DetourCrowd Recast::Detour Recast::Recast
  ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})

# Only `./dev bench` builds it, so nobody else needs libsquish.
add_executable(redoubt-squish EXCLUDE_FROM_ALL squish.cpp)
target_compile_definitions(redoubt-squish PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoubt-squish PRIVATE Redoubt::texture squish)
