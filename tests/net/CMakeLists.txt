redoubt_tests(net
  SOURCES outbox_test.cpp routes_test.cpp session_test.cpp
  LINK Redoubt::net Redoubt::client)
