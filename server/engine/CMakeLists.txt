redoubt_module(engine
  SOURCES pool.cpp
  PUBLIC Redoubt::core
  PRIVATE TBB::tbb)
