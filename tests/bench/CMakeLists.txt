redoubt_tests(bench
  SOURCES command_test.cpp sweep_test.cpp
  LINK Redoubt::bench Redoubt::platform)
redoubt_tests_start(bench redoubt redoubt-baseline)

add_test(NAME bench.figures
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/figures_test.py"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(bench.figures PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/loadtest/figures")
