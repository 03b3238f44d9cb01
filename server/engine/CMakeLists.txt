redoubt_module(engine
  SOURCES executor.cpp graph.cpp pool.cpp
  PUBLIC Redoubt::core Boost::headers
  PRIVATE TBB::tbb)
