redoubt_tests(texture SOURCES dds_test.cpp encoder_test.cpp image_file_test.cpp
  LINK Redoubt::texture Redoubt::engine hwy::hwy PNG::PNG)
if(TARGET JPEG::JPEG)
  target_link_libraries(texture_tests PRIVATE JPEG::JPEG)
  target_compile_definitions(texture_tests PRIVATE REDOUBT_HAS_JPEG)
endif()
