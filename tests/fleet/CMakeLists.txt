redoubt_module(fake_agones SOURCES fake_agones.cpp PUBLIC Redoubt::client GTest::gmock PRIVATE nlohmann_json::nlohmann_json)
redoubt_tests(fleet SOURCES agent_test.cpp chaos_test.cpp order_test.cpp
  LINK Redoubt::content Redoubt::defense Redoubt::fleet Redoubt::fake_agones spdlog::spdlog)

# The first Python on the path may not be the one that the system's PyYAML is for.
function(imports_yaml result program)
  execute_process(COMMAND "${program}" -c "import yaml" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(PYTHON_WITH_YAML python3 VALIDATOR imports_yaml)

foreach(name gateway manifests)
  add_test(NAME deploy.${name}
    COMMAND "${PYTHON_WITH_YAML}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(deploy.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/loadtest/monitor;REDOUBT_BIN=$<TARGET_FILE_DIR:redoubt>")
endforeach()
