foreach(check docs include_rule one_definition)
  add_test(NAME lint.${check}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${check}_test.py")
  set_tests_properties(lint.${check} PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/.ci")
endforeach()
