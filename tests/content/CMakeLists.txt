redoubt_tests(content
  SOURCES as_saved_test.cpp bundled_maps_test.cpp content_test.cpp folder_test.cpp
          ../games/defense/test_game.cpp
  LINK Redoubt::content Redoubt::defense)
redoubt_embed(content_tests FUNCTION redoubt::content::test_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}" FILES "fixtures/all bytes.bin")
