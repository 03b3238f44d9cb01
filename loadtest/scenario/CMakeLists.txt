redoubt_module(loadtest_scenario COLD
  SOURCES scenario.cpp scenario_file.cpp
  PUBLIC Redoubt::loadtest_report)
redoubt_embed(redoubt_loadtest_scenario FUNCTION redoubt::loadtest::scenario_files
  FOLDER "${PROJECT_SOURCE_DIR}/loadtest/scenarios"
  FILES browsers.toml horde.toml join-storm.toml mixed.toml rally.toml smoke.toml soak.toml
        steady.toml)
