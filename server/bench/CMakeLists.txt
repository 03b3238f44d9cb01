redoubt_module(bench COLD
  SOURCES assault_plan.cpp assault_scene.cpp density.cpp metrics.cpp page.cpp rally_scene.cpp
          report.cpp run.cpp scene.cpp sweep.cpp sweep_report.cpp tiles.cpp viewer.cpp
  PUBLIC Redoubt::defense Redoubt::rally nlohmann_json::nlohmann_json
  PRIVATE Redoubt::content Redoubt::host Redoubt::platform Redoubt::replay Redoubt::telemetry)
target_compile_definitions(redoubt_bench PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
