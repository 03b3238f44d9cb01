redoubt_module(replay COLD
  SOURCES archive.cpp buffer.cpp file.cpp folder.cpp json.cpp library.cpp reader.cpp recorder.cpp
          routes.cpp verify.cpp
  PUBLIC Redoubt::match Redoubt::net Redoubt::sql nlohmann_json::nlohmann_json)
