redoubt_module(reload COLD
  SOURCES bundled.cpp compose.cpp content_watcher.cpp file_watch.cpp footprint.cpp loader.cpp
          shared_packs.cpp source.cpp watched_folder.cpp
  PUBLIC Redoubt::map_images Redoubt::pack)
