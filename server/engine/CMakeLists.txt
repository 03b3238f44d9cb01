redoubt_module(engine
  SOURCES executor.cpp graph.cpp pool.cpp stored_state.cpp timed_fork.cpp
  PUBLIC Redoubt::core Boost::headers
  PRIVATE TBB::tbb)
