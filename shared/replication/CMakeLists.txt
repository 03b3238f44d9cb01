redoubt_module(replication
  SOURCES bits.cpp decoder.cpp events.cpp flow.cpp records.cpp region_encoder.cpp table_decoder.cpp
          table_encoder.cpp
  PUBLIC Boost::headers Redoubt::core)
