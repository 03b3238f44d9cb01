redoubt_tests(content SOURCES content_test.cpp LINK Redoubt::content)
redoubt_embed(content_tests FUNCTION redoubt::content::test_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}" FILES "fixtures/all bytes.bin")
