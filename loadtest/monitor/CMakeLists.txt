# Only `./dev drill` builds it.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_library(redoubt-slow-disk MODULE EXCLUDE_FROM_ALL slow_disk.cpp)
  target_link_libraries(redoubt-slow-disk PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(redoubt-slow-disk PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endif()
