redoubt_tests(net
  SOURCES access_control_test.cpp caller_test.cpp frame_socket_test.cpp host_name_test.cpp
          outbox_test.cpp proxy_test.cpp quotas_test.cpp routes_test.cpp session_test.cpp ticket_test.cpp
  LINK Redoubt::client Redoubt::net)
