add_test(NAME web.unit
  COMMAND "${NODE_PROGRAM}" scripts/test.js test
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/client/web")
set_tests_properties(web.unit PROPERTIES TIMEOUT 120)

add_test(NAME web.browser
  COMMAND "${NODE_PROGRAM}" scripts/test.js "${CMAKE_CURRENT_SOURCE_DIR}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/client/web")
set_tests_properties(web.browser PROPERTIES
  ENVIRONMENT "REDOUBT_BINARY=$<TARGET_FILE:redoubt>;REDOUBT_SCREENSHOTS=${PROJECT_BINARY_DIR}/screenshots"
  RUN_SERIAL ON
  TIMEOUT 1200)
