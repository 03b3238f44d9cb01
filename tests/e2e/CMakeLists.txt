redoubt_module(e2e_harness SOURCES harness.cpp PUBLIC Redoubt::client Redoubt::platform GTest::gtest)
target_compile_definitions(redoubt_e2e_harness PRIVATE REDOUBT_BIN="${relative_bin}")

redoubt_tests(e2e
  SOURCES access_test.cpp admin_test.cpp backup_test.cpp fleet_test.cpp gate_test.cpp
          kill_test.cpp loadtest_realism_test.cpp loadtest_test.cpp
          lobby_test.cpp loopback_sidecar.cpp modding_test.cpp people_test.cpp
          play_test.cpp proxy_test.cpp relay.cpp replay_test.cpp restart_test.cpp serve_test.cpp
          slow_reader_test.cpp timeouts_test.cpp
  LINK Redoubt::e2e_harness Redoubt::content Redoubt::defense Redoubt::loadtest_defense Redoubt::loadtest_metrics
       Redoubt::replay Redoubt::fake_agones OpenSSL::SSL)
redoubt_tests_start(e2e redoubt redoubt-loadtest)
target_compile_definitions(e2e_tests PRIVATE "REDOUBT_CMAKE=\"${CMAKE_COMMAND}\"")

if(REDOUBT_POSTGRES)
  redoubt_tests(cluster_e2e
    SOURCES cluster_admin_test.cpp cluster_daily_test.cpp cluster_fleet_test.cpp
            cluster_packs_test.cpp cluster_test.cpp
            cluster_versions_test.cpp loopback_sidecar.cpp
    LINK Redoubt::e2e_harness Redoubt::fake_agones Redoubt::sql)
  redoubt_tests_start(cluster_e2e redoubt)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING AND NOT REDOUBT_SANITIZE)
  add_library(stalled_sync MODULE stalled_sync.cpp)
  add_dependencies(e2e_tests stalled_sync)
  target_compile_definitions(e2e_tests PRIVATE
    REDOUBT_STALLED_SYNC="$<PATH:RELATIVE_PATH,$<TARGET_FILE:stalled_sync>,${PROJECT_SOURCE_DIR}>")
endif()

add_subdirectory(browser)
