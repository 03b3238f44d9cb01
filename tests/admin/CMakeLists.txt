redoubt_tests(admin
  SOURCES people_test.cpp power_cut_test.cpp records_test.cpp service_test.cpp storage_test.cpp
          ticket_store_test.cpp webhook_test.cpp
  LINK Redoubt::admin Redoubt::content Redoubt::defense spdlog::spdlog SQLite::SQLite3)
if(REDOUBT_POSTGRES)
  target_compile_definitions(admin_tests PRIVATE REDOUBT_POSTGRES)
  redoubt_tests(admin_cluster SOURCES cluster_test.cpp
    LINK Redoubt::admin Redoubt::content Redoubt::defense)
endif()
