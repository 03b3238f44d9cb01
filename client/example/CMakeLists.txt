# Builds against an installed Redoubt:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(ExampleBot CXX)

if(NOT TARGET Redoubt::client)
  find_package(Redoubt 0.1 REQUIRED)
endif()
add_executable(example-bot bot.cpp)
target_link_libraries(example-bot PRIVATE Redoubt::client)
