if(REDOUBT_POSTGRES)
  redoubt_tests(cluster
    SOURCES membership_test.cpp server_list_test.cpp storage_test.cpp
    LINK Redoubt::cluster Redoubt::content Redoubt::defense spdlog::spdlog)
endif()
