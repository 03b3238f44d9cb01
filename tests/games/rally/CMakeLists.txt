redoubt_tests(rally
  SOURCES ai_test.cpp course_test.cpp determinism_test.cpp driving_test.cpp flags_test.cpp
          hosting_test.cpp recovery_test.cpp rules_test.cpp seats_test.cpp
          ../../support/simulated_disk.cpp
  LINK Redoubt::rally Redoubt::content Redoubt::host Redoubt::defense Redoubt::e2e_harness
       nlohmann_json::nlohmann_json spdlog::spdlog)
redoubt_tests_start(rally redoubt redoubt-loadtest)

# A match that the browser client's tests run on their own clock.
add_executable(redoubt-stepper stepper.cpp)
target_link_libraries(redoubt-stepper PRIVATE Redoubt::rally Redoubt::content Redoubt::match)
redoubt_reuse(redoubt-stepper test_headers)
