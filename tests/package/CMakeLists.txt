# Built here too, so that the compiler's warnings and the linters cover it.
add_subdirectory("${PROJECT_SOURCE_DIR}/client/example" example)

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND EXISTS /etc/debian_version)
  add_test(NAME package.contents
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/package_test.py"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(package.contents PROPERTIES
    ENVIRONMENT "REDOUBT_BUILD=${PROJECT_BINARY_DIR}"
    TIMEOUT 600)
  add_test(NAME package.container
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/container_test.py")
  set_tests_properties(package.container PROPERTIES
    ENVIRONMENT "REDOUBT_BIN=$<TARGET_FILE_DIR:redoubt>")
endif()
