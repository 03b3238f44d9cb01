redoubt_module(match
  SOURCES actions.cpp admission.cpp ballot.cpp chat_and_votes.cpp clients.cpp command_history.cpp
          command_reapplier.cpp diagnostics.cpp input_queue.cpp match.cpp match_bans.cpp messages.cpp names.cpp
          persistence.cpp query_queue.cpp room.cpp seat_changes.cpp seating.cpp
  PUBLIC Redoubt::store
  PRIVATE Redoubt::platform utf8proc::utf8proc)
