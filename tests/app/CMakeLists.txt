redoubt_tests(serve SOURCES settings_test.cpp LINK Redoubt::serve)

redoubt_tests(bench SOURCES bench_sweep_test.cpp bench_test.cpp LINK Redoubt::bench Redoubt::platform)
target_compile_definitions(bench_tests PRIVATE REDOUBT_BIN="$<TARGET_FILE_DIR:redoubt>")
add_dependencies(bench_tests redoubt redoubt-baseline)
