# The shapes of target in this project: a module, a program, and the tests of one.

# redoubt_module(<name> [COLD] SOURCES ... [ALONE ...] [PUBLIC ...] [PRIVATE ...]) defines the library
# Redoubt::<name>. Headers are included by their path from the top of the repository. ALONE lists
# sources that cannot share a translation unit. COLD is for code that no tick runs, and compiles it
# sooner, at -O1.
function(redoubt_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "COLD" "" "SOURCES;ALONE;PUBLIC;PRIVATE")
  add_library(redoubt_${name} STATIC ${arg_ALONE})
  add_library(Redoubt::${name} ALIAS redoubt_${name})
  redoubt_sources(redoubt_${name} ${arg_SOURCES})
  target_include_directories(redoubt_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(redoubt_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_property(SOURCE ${arg_ALONE} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  if(is_test_code)
    redoubt_reuse(redoubt_${name} test_headers)
  else()
    redoubt_optimise(redoubt_${name} ${arg_COLD})
  endif()
endfunction()

# redoubt_program(<target>) is for an executable that tests start by name. The kernel cannot run one
# that was built for another processor, so then a script takes its name and calls the emulator.
function(redoubt_program target)
  if(CMAKE_CROSSCOMPILING_EMULATOR AND NOT WIN32)
    set_target_properties(${target} PROPERTIES SUFFIX .elf)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
    file(GENERATE OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${target}"
      CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${target}>' \"$@\"\n"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endif()
endfunction()

# redoubt_tests(<name> SOURCES ... LINK ...) defines the GoogleTest program <name>_tests.
# Tests run in the top folder of the repository, so they name fixtures by relative path.
function(redoubt_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_tests)
  redoubt_sources(${name}_tests ${arg_SOURCES})
  set_target_properties(${name}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_link_libraries(${name}_tests PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  if(WIN32)
    target_link_libraries(${name}_tests PRIVATE Redoubt::platform)  # for its UTF-8 manifest
  endif()
  redoubt_reuse(${name}_tests test_headers)
  set(timeout_s 300)
  if(REDOUBT_SANITIZE OR (CMAKE_CROSSCOMPILING AND NOT WIN32))
    set(timeout_s 1800)
  endif()
  gtest_discover_tests(${name}_tests
    TEST_PREFIX "${name}."
    DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    PROPERTIES TIMEOUT ${timeout_s})
endfunction()

# redoubt_tests_start(<name> <program>...) is for tests that start our programs, from REDOUBT_BIN.
function(redoubt_tests_start name)
  target_compile_definitions(${name}_tests PRIVATE REDOUBT_BIN="${relative_bin}")
  foreach(program IN LISTS ARGN)
    if(CMAKE_CROSSCOMPILING)
      # Only the link waits, so the tests compile even where the program lacks a library.
      set_property(TARGET ${name}_tests APPEND PROPERTY LINK_DEPENDS "$<TARGET_FILE:${program}>")
    else()
      add_dependencies(${name}_tests ${program})
    endif()
  endforeach()
endfunction()
