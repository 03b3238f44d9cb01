redoubt_module(rally
  SOURCES course.cpp game.cpp handling.cpp point_index.cpp rally.cpp rules_file.cpp
          starting_grid.cpp tick.cpp trial.cpp world.cpp stages/commands.cpp stages/flags.cpp
          stages/index.cpp stages/paths.cpp stages/physics.cpp stages/pickups.cpp stages/radar.cpp
          stages/rescue.cpp stages/scores.cpp stages/steering.cpp stages/targets.cpp
          wire/messages.cpp wire/scene.cpp
  PUBLIC Redoubt::game Redoubt::nav Redoubt::physics
  PRIVATE Redoubt::content)
redoubt_embed(redoubt_rally FUNCTION redoubt::rally::rules_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/rules" FILES free_for_all.toml teams.toml)
redoubt_embed(redoubt_rally FUNCTION redoubt::rally::map_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/maps" FILES downs.toml quarry.toml)
