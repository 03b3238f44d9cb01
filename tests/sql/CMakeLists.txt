if(REDOUBT_POSTGRES)
  redoubt_tests(sql SOURCES postgres_test.cpp LINK Redoubt::sql Boost::headers)
endif()
