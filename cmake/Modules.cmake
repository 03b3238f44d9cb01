# The two shapes of target in this project: a module, and the tests of one.

# redoubt_module(<name> SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines the library Redoubt::<name>.
# Headers are included by their path from the top of the repository.
function(redoubt_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(redoubt_${name} STATIC ${arg_SOURCES})
  add_library(Redoubt::${name} ALIAS redoubt_${name})
  target_include_directories(redoubt_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(redoubt_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# redoubt_tests(<name> SOURCES ... LINK ...) defines the GoogleTest program <name>_tests.
# Tests run in the top folder of the repository, so they name fixtures by relative path.
function(redoubt_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_tests ${arg_SOURCES})
  set_target_properties(${name}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_link_libraries(${name}_tests PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  set(timeout_s 300)
  if(REDOUBT_SANITIZE)
    set(timeout_s 1800)
  endif()
  gtest_discover_tests(${name}_tests
    TEST_PREFIX "${name}."
    DISCOVERY_MODE PRE_TEST
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    PROPERTIES TIMEOUT ${timeout_s})
endfunction()
