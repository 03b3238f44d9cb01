redoubt_module(loadtest_report COLD
  SOURCES compare.cpp html.cpp json.cpp merge.cpp percentile.cpp report.cpp threshold.cpp
  PUBLIC Redoubt::loadtest_metrics Redoubt::platform
  PRIVATE nlohmann_json::nlohmann_json)
