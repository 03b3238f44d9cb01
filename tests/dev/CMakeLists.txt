if(UNIX)
  add_test(NAME dev.packages
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/packages_test.py"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()
