redoubt_module(content
  SOURCES content.cpp folder.cpp
  PUBLIC Redoubt::game Redoubt::terrain)

redoubt_embed(redoubt_content FUNCTION redoubt::content::map_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/maps" FILES caldera.toml canyon.toml crossing.toml meadow.toml)
redoubt_embed(redoubt_content FUNCTION redoubt::content::rules_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/rules" FILES campaign.toml classic.toml endless.toml horde.toml)
