redoubt_tests(match
  SOURCES chat_and_votes_test.cpp input_queue_test.cpp participants_test.cpp queries_test.cpp reconnect_test.cpp
          room_test.cpp
  LINK Redoubt::client Redoubt::content Redoubt::defense Redoubt::host)
