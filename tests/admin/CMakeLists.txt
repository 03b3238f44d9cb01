redoubt_tests(admin
  SOURCES people_test.cpp power_cut_test.cpp service_test.cpp storage_test.cpp ticket_store_test.cpp
  LINK Redoubt::admin Redoubt::content Redoubt::defense spdlog::spdlog SQLite::SQLite3)
