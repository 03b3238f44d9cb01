redoubt_module(telemetry
  SOURCES metrics.cpp page.cpp slowest_match.cpp tick_counts.cpp trace.cpp
  PUBLIC Redoubt::engine
  PRIVATE Redoubt::platform prometheus-cpp::core)
target_compile_definitions(redoubt_telemetry PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
