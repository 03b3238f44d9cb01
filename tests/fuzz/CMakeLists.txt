# The fuzz targets. The `fuzz` preset links each with libFuzzer, as <name>_fuzzer; every other build
# only compiles them, so that they keep up with the code.

find_package(ZLIB REQUIRED)

add_library(fuzz_target OBJECT mutators.cpp target.cpp)
target_link_libraries(fuzz_target PUBLIC Redoubt::core)

add_library(small_match OBJECT small_match.cpp)
target_link_libraries(small_match PUBLIC Redoubt::store)

# redoubt_fuzzer(<name> SOURCES ... LINK ... [BORROW ...]). BORROW names the few sources that a
# target needs from a module that has sockets, to spare another build of Beast.
function(redoubt_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;BORROW")
  if(REDOUBT_SANITIZE MATCHES "fuzzer")
    list(TRANSFORM arg_BORROW PREPEND "${PROJECT_SOURCE_DIR}/")
    add_executable(${name}_fuzzer ${arg_SOURCES} ${arg_BORROW})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${name}_fuzzer PRIVATE fuzz_target)
  else()
    add_library(${name}_fuzzer OBJECT ${arg_SOURCES})
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE ${arg_LINK})
endfunction()

redoubt_fuzzer(maps SOURCES maps.cpp meshes.cpp LINK Redoubt::game Redoubt::terrain ZLIB::ZLIB)
redoubt_fuzzer(snapshots SOURCES snapshots.cpp
  LINK Redoubt::protocol Redoubt::replication BORROW client/cpp/world.cpp)
redoubt_fuzzer(journals SOURCES journals.cpp LINK small_match)
redoubt_fuzzer(replays SOURCES replays.cpp LINK small_match)
redoubt_fuzzer(messages SOURCES messages.cpp small_server.cpp
  LINK small_match Redoubt::match Redoubt::replication cpp-jwt::cpp-jwt OpenSSL::Crypto spdlog::spdlog
  BORROW client/cpp/messages.cpp client/cpp/world.cpp server/net/access_control.cpp server/net/host_name.cpp
         server/net/http.cpp server/net/ip_address.cpp server/net/outbox.cpp server/net/quotas.cpp
         server/net/session.cpp server/net/ticket.cpp server/net/used_tickets.cpp
         server/net/user_text.cpp)

if(NOT REDOUBT_SANITIZE MATCHES "fuzzer")
  return()
endif()

# Some code keeps its sanitizers, but does not guide the fuzzer. These inner loops would take all of
# its time.
set(unguided -fno-sanitize=fuzzer-no-link)
target_compile_options(redoubt_nav PRIVATE ${unguided})
target_compile_options(redoubt_physics PRIVATE ${unguided})

# And these would make a seeded run unrepeatable. Their branches follow the clock, the instruction
# set, and the order in which a folder is listed.
target_compile_options(redoubt_engine PRIVATE ${unguided})
set_source_files_properties(
  "${PROJECT_SOURCE_DIR}/server/games/defense/crowd/kernels.cpp"
  "${PROJECT_SOURCE_DIR}/server/store/match_folder.cpp"
  TARGET_DIRECTORY redoubt_game redoubt_store PROPERTIES COMPILE_OPTIONS ${unguided})
