redoubt_tests(reload
  SOURCES content_watcher_test.cpp serving_test.cpp
  LINK Redoubt::reload Redoubt::defense Redoubt::rally Redoubt::e2e_harness
       nlohmann_json::nlohmann_json spdlog::spdlog)
redoubt_tests_start(reload redoubt)
if(REDOUBT_POSTGRES)
  target_sources(reload_tests PRIVATE shared_packs_test.cpp)
endif()
