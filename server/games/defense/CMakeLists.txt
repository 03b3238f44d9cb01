redoubt_module(defense
  SOURCES apply_command.cpp boosts.cpp build_preview.cpp bundled_rules.cpp checkpoint.cpp
          commands.cpp defense.cpp game.cpp gifts.cpp horde.cpp hosted_game.cpp line_of_fire.cpp
          mode.cpp navmesh_lines.cpp oversights.cpp reference_battles.cpp rubble.cpp rules.cpp
          rules_file.cpp rules_kinds.cpp sales.cpp seats.cpp simulation_version.cpp
          spawn_area.cpp spawner.cpp targeting.cpp tick.cpp wave_schedule.cpp world.cpp
          script/calls.cpp script/enemy_calls.cpp script/events.cpp script/player_calls.cpp
          script/query_calls.cpp script/script.cpp stages/script.cpp
          bots/team.cpp bots/trial.cpp crowd/contact.cpp crowd/crowd.cpp crowd/halo.cpp crowd/lone_walk.cpp
          crowd/march.cpp crowd/prefetch.cpp crowd/small_horde.cpp
          level/floor_choice.cpp level/floor_rules.cpp level/floor_survey.cpp level/landmarks.cpp
          level/level.cpp stages/ai.cpp stages/combat.cpp stages/commands.cpp stages/commit.cpp
          stages/handover.cpp stages/index.cpp stages/lanes.cpp stages/navmesh.cpp
          stages/physics.cpp stages/publish.cpp stages/routes.cpp stages/score.cpp stages/siege.cpp
          stages/towers.cpp stages/vehicles.cpp stages/waves.cpp wire/actions.cpp wire/messages.cpp
          wire/scene_publisher.cpp wire/status_feed.cpp
  ALONE crowd/kernels.cpp crowd/search.cpp
  PUBLIC Redoubt::game Redoubt::nav Redoubt::physics Redoubt::script
  PRIVATE Redoubt::content hwy::hwy)
redoubt_embed(redoubt_defense FUNCTION redoubt::defense::rules_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/rules"
  FILES brood.toml campaign.toml classic.toml draft.toml endless.toml horde.toml million.toml
        outposts.toml)
redoubt_embed(redoubt_defense FUNCTION redoubt::defense::script_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/rules"
  FILES brood.lua draft.lua outposts.lua redoubt.d.lua)
