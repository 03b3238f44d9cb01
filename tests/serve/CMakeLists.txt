redoubt_tests(serve
  SOURCES invite_sites_test.cpp lan_test.cpp logging_test.cpp service_token_test.cpp
  LINK Redoubt::e2e_harness Redoubt::serve nlohmann_json::nlohmann_json)
redoubt_tests_start(serve redoubt)
if(REDOUBT_POSTGRES)
  target_sources(serve_tests PRIVATE import_test.cpp)
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME serve.process
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/process_test.py"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(serve.process PROPERTIES ENVIRONMENT "REDOUBT_BIN=$<TARGET_FILE_DIR:redoubt>"
    TIMEOUT 600)
endif()
