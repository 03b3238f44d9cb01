redoubt_module(fleet COLD
  SOURCES adapter.cpp agent.cpp order.cpp room_counter.cpp sidecar.cpp
  PUBLIC Redoubt::client Redoubt::host
  PRIVATE nlohmann_json::nlohmann_json)
