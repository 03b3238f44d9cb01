add_test(NAME monitoring.dashboards_are_generated
  COMMAND "${NODE_PROGRAM}" "${PROJECT_SOURCE_DIR}/client/web/scripts/run.js"
          deploy/grafana/generator/main.ts --check)

# This checks the rules that they name too.
add_test(NAME monitoring.configs
  COMMAND promtool check config prometheus.yml compose/prometheus.yml
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/deploy")
add_test(NAME monitoring.rules
  COMMAND promtool check rules --lint-fatal "${PROJECT_SOURCE_DIR}/deploy/alerts.yml")
add_test(NAME monitoring.alerts
  COMMAND promtool test rules "${CMAKE_CURRENT_SOURCE_DIR}/alerts_test.yml")

foreach(name dashboards drill scrape)
  add_test(NAME monitoring.${name}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(monitoring.${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/loadtest/monitor:${PROJECT_SOURCE_DIR}/loadtest/cluster;REDOUBT_BIN=$<TARGET_FILE_DIR:redoubt>"
    TIMEOUT 600)
endforeach()

add_test(NAME monitoring.cost_is_measured
  COMMAND redoubt bench --metrics-cost --scene horde --map meadow --enemies 150 --ticks 9 --json)
set(above_zero "[0-9.]*[1-9][0-9]*")
set_tests_properties(monitoring.cost_is_measured PROPERTIES PASS_REGULAR_EXPRESSION
  "tick_us\":${above_zero},\"stopwatch_us\":${above_zero},\"record_us\":${above_zero},")
