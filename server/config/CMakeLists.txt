redoubt_module(config COLD
  SOURCES check.cpp data_folder.cpp setting_sources.cpp settings.cpp variable_names.cpp
  PUBLIC Redoubt::content Redoubt::host Redoubt::net
  PRIVATE Redoubt::pack nlohmann_json::nlohmann_json)
