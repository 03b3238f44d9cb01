redoubt_module(loadtest_metrics
  SOURCES exporter.cpp latency_histogram.cpp server_metrics.cpp stats.cpp
  PUBLIC Redoubt::core
  PRIVATE prometheus-cpp::pull)
