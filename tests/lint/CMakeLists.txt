find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME lint.include_rule
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/include_rule_test.py")
set_tests_properties(lint.include_rule PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/.ci")
