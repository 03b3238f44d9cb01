redoubt_tests(texture SOURCES dds_test.cpp encoder_test.cpp image_file_test.cpp
  LINK Redoubt::texture Redoubt::engine hwy::hwy PNG::PNG)
if(TARGET JPEG::JPEG)
  target_link_libraries(texture_tests PRIVATE JPEG::JPEG)
  set_property(SOURCE image_file_test.cpp PROPERTY COMPILE_DEFINITIONS REDOUBT_HAS_JPEG)
endif()

redoubt_tests(texture_command SOURCES command_test.cpp
  LINK Redoubt::texture Redoubt::platform nlohmann_json::nlohmann_json PNG::PNG)
redoubt_tests_start(texture_command redoubt)

redoubt_tests(ground SOURCES ground_test.cpp routes_test.cpp
  LINK Redoubt::ground_textures Redoubt::content nlohmann_json::nlohmann_json PNG::PNG)
