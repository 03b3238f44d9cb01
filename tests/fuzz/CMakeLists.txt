# The fuzz targets. The `asan` preset links each with libFuzzer, as <name>_fuzzer; other builds
# only list them, for clang-tidy.

find_package(ZLIB REQUIRED)

redoubt_module(fuzz_target SOURCES mutators.cpp small_match.cpp target.cpp
  PUBLIC Redoubt::defense Redoubt::store PRIVATE GTest::gmock)
set_target_properties(redoubt_fuzz_target PROPERTIES EXCLUDE_FROM_ALL ON)

# redoubt_fuzzer(<name> SOURCES ... LINK ...)
function(redoubt_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  if(REDOUBT_SANITIZE MATCHES "fuzzer")
    add_executable(${name}_fuzzer ${arg_SOURCES})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE Redoubt::fuzz_target ${arg_LINK})
endfunction()

redoubt_fuzzer(maps SOURCES maps.cpp meshes.cpp LINK Redoubt::rally ZLIB::ZLIB)
redoubt_fuzzer(snapshots SOURCES snapshots.cpp LINK Redoubt::client)
redoubt_fuzzer(journals SOURCES journals.cpp)
redoubt_fuzzer(scripts SOURCES scripts.cpp)
redoubt_fuzzer(replays SOURCES replays.cpp LINK Redoubt::replay)
redoubt_fuzzer(messages SOURCES messages.cpp small_server.cpp
  LINK Redoubt::client Redoubt::match Redoubt::net spdlog::spdlog)

if(NOT REDOUBT_SANITIZE MATCHES "fuzzer")
  return()
endif()

# Some code keeps its sanitizers, but does not guide the fuzzer. These inner loops would take all of
# its time.
set(unguided -fno-sanitize=fuzzer-no-link)
target_compile_options(redoubt_nav PRIVATE ${unguided})
target_compile_options(redoubt_physics PRIVATE ${unguided})

# No fuzzer links these, and they compile sooner without.
foreach(module admin app bench cluster config fleet host map_images maps serve telemetry texture)
  target_compile_options(redoubt_${module} PRIVATE ${unguided})
endforeach()

# And these would make a seeded run unrepeatable. Their branches follow the clock, the instruction
# set, and the order in which a folder is listed.
target_compile_options(redoubt_engine PRIVATE ${unguided})
set_source_files_properties(
  "${PROJECT_SOURCE_DIR}/server/games/defense/crowd/kernels.cpp"
  "${PROJECT_SOURCE_DIR}/server/games/defense/crowd/search.cpp"
  "${PROJECT_SOURCE_DIR}/server/store/match_folder.cpp"
  TARGET_DIRECTORY redoubt_defense redoubt_store
  PROPERTIES COMPILE_OPTIONS ${unguided})
