redoubt_module(net
  SOURCES access_control.cpp caller.cpp endpoint.cpp frame_socket.cpp host_name.cpp http.cpp
          http_connection.cpp
          ip_address.cpp link.cpp outbox.cpp quotas.cpp refusal_log.cpp request_queue.cpp routes.cpp
          server.cpp session.cpp unread_bodies.cpp uplink.cpp used_tickets.cpp user_text.cpp
          websocket_connection.cpp
  ALONE ticket.cpp
  PUBLIC Boost::headers Redoubt::core Redoubt::platform Redoubt::protocol
  PRIVATE cpp-jwt::cpp-jwt nlohmann_json::nlohmann_json
          Threads::Threads)
