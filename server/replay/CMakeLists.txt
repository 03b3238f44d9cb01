redoubt_module(replay COLD
  SOURCES archive.cpp buffer.cpp copy.cpp file.cpp folder_store.cpp json.cpp library.cpp
          postgres_store.cpp range_buffer.cpp reader.cpp recorder.cpp recording.cpp routes.cpp
          verify.cpp
  PUBLIC Redoubt::match Redoubt::net Redoubt::sql nlohmann_json::nlohmann_json)
