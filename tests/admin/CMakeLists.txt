redoubt_tests(admin
  SOURCES office_test.cpp power_cut_test.cpp storage_test.cpp
  LINK Redoubt::admin Redoubt::platform SQLite::SQLite3)
target_sources(admin_tests PRIVATE ticket_store_test.cpp)
redoubt_tests(people SOURCES people_test.cpp LINK Redoubt::admin Redoubt::content spdlog::spdlog)
