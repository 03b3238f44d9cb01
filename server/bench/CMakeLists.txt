redoubt_module(bench COLD
  SOURCES metrics.cpp rally_scene.cpp report.cpp run.cpp scene.cpp sweep.cpp sweep_report.cpp
          tiles.cpp viewer.cpp
  PUBLIC Redoubt::defense Redoubt::rally nlohmann_json::nlohmann_json
  PRIVATE Redoubt::content Redoubt::platform Redoubt::telemetry)
