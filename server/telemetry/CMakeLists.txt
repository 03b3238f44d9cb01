redoubt_module(telemetry
  SOURCES metrics.cpp
  PUBLIC Redoubt::engine
  PRIVATE prometheus-cpp::core)
