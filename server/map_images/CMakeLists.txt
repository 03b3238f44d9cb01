redoubt_module(map_images
  SOURCES canvas.cpp ground_bake.cpp ground_features.cpp ground_paint.cpp preview.cpp
          texture_folder.cpp texture_routes.cpp
  PUBLIC Redoubt::host Redoubt::net Redoubt::texture
  PRIVATE nlohmann_json::nlohmann_json PNG::PNG)
