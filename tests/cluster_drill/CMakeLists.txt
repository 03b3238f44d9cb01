if(NOT REDOUBT_POSTGRES OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

set(loadtest "${PROJECT_SOURCE_DIR}/loadtest")
foreach(name checks faults launch)
  add_test(NAME cluster_drill.${name}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(cluster_drill.${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${loadtest}/cluster:${loadtest}/monitor:${loadtest}/figures;REDOUBT_BIN=$<TARGET_FILE_DIR:redoubt>"
    TIMEOUT 600)
endforeach()

add_test(NAME cluster_drill.short
  COMMAND Python3::Interpreter -B "${loadtest}/cluster/fault_drill.py" --short
          --bin "$<TARGET_FILE_DIR:redoubt>" --out "${CMAKE_CURRENT_BINARY_DIR}/short")
set_tests_properties(cluster_drill.short PROPERTIES TIMEOUT 900)
