redoubt_tests(app
  SOURCES check_command_test.cpp map_command_test.cpp mode_command_test.cpp simulate_test.cpp
          texture_command_test.cpp
  LINK nlohmann_json::nlohmann_json Redoubt::platform PNG::PNG Redoubt::texture)
redoubt_tests_start(app redoubt)

# A sanitizer reserves far more memory than the cap.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING AND NOT REDOUBT_SANITIZE)
  add_test(NAME app.memory
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/map_memory_test.py"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(app.memory PROPERTIES ENVIRONMENT "REDOUBT_BIN=$<TARGET_FILE_DIR:redoubt>")
endif()
