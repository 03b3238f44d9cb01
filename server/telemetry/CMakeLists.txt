redoubt_module(telemetry
  SOURCES metrics.cpp trace.cpp
  PUBLIC Redoubt::engine
  PRIVATE prometheus-cpp::core)
