redoubt_module(host COLD
  SOURCES catalog.cpp crash_marks.cpp drain.cpp host.cpp lobby.cpp offer.cpp pacer.cpp recovery.cpp
          ticker.cpp
  PUBLIC Redoubt::match Threads::Threads)
