add_executable(test-child child.cpp)
target_link_libraries(test-child PRIVATE Redoubt::platform)
redoubt_program(test-child)

redoubt_tests(platform SOURCES disk_test.cpp platform_test.cpp LINK Redoubt::platform Boost::headers)
target_compile_definitions(platform_tests PRIVATE REDOUBT_CHILD="${relative_bin}/test-child")
add_dependencies(platform_tests test-child)
