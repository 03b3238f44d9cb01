redoubt_module(cluster COLD
  SOURCES directory.cpp link_client.cpp listing_writer.cpp match_json.cpp membership.cpp router.cpp
          server_list.cpp
  PUBLIC Redoubt::admin
  PRIVATE Redoubt::client)
