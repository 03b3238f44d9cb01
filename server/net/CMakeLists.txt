redoubt_module(net
  SOURCES endpoint.cpp http.cpp http_connection.cpp outbox.cpp routes.cpp server.cpp session.cpp
          websocket_connection.cpp
  PUBLIC Redoubt::core Redoubt::protocol
  PRIVATE Boost::headers Threads::Threads nlohmann_json::nlohmann_json spdlog::spdlog)
