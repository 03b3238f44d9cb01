redoubt_module(loadtest_run
  SOURCES local_server.cpp report_builder.cpp run.cpp scraper.cpp search.cpp subcommands.cpp
  PUBLIC Redoubt::loadtest_bots)
