redoubt_module(content COLD
  SOURCES content.cpp folder.cpp script_file.cpp
  PUBLIC Redoubt::terrain)
redoubt_embed(redoubt_content FUNCTION redoubt::content::map_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/maps" FILES caldera.toml canyon.toml crossing.toml meadow.toml million.toml)
