redoubt_module(script
  SOURCES arguments.cpp budget.cpp constants.cpp keys.cpp length.cpp pattern_cost.cpp runtime.cpp
          sandbox.cpp storage.cpp string_library.cpp table_library.cpp timers.cpp value.cpp
  PUBLIC Redoubt::core
  PRIVATE Redoubt::platform ${LUA_LIBRARIES})
target_include_directories(redoubt_script SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
