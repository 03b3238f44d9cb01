# Runs each *.test.ts that lies directly in the folders.
function(redoubt_web_test name timeout)
  add_test(NAME ${name}
    COMMAND "${NODE_PROGRAM}" scripts/test.js ${ARGN}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/client/web")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "REDOUBT_BINARY=$<TARGET_FILE:redoubt>;REDOUBT_SCREENSHOTS=${PROJECT_BINARY_DIR}/screenshots"
    TIMEOUT ${timeout})
endfunction()

redoubt_web_test(web.unit 120 test ../js/test)
redoubt_web_test(web.package 180 "${CMAKE_CURRENT_SOURCE_DIR}/package")
redoubt_web_test(web.latency 180 "${CMAKE_CURRENT_SOURCE_DIR}/latency")
# The browser tests that a change to a game's stages could break.
redoubt_web_test(web.play 400 "${CMAKE_CURRENT_SOURCE_DIR}/play")
# The rest depend on the client and on hosting.
redoubt_web_test(web.browser 900 "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(web.play web.browser PROPERTIES RUN_SERIAL ON)
