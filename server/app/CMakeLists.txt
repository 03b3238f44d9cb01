add_executable(redoubt main.cpp)
target_compile_definitions(redoubt PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoubt PRIVATE Redoubt::core Redoubt::platform CLI11::CLI11 spdlog::spdlog)
