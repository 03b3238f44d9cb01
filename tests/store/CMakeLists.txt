redoubt_tests(store
  SOURCES commit_log_test.cpp journal_file_test.cpp journal_test.cpp packing_test.cpp
          records_test.cpp step_test.cpp ../support/simulated_disk.cpp
  LINK Redoubt::content Redoubt::defense Redoubt::host spdlog::spdlog)
