
add_test(NAME web.unit
  COMMAND "${NODE_PROGRAM}" scripts/test.js test
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/client/web")
set_tests_properties(web.unit PROPERTIES TIMEOUT 300)
