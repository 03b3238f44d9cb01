redoubt_tests(loadtest
  SOURCES bots/backoff_test.cpp bots/browser_test.cpp
          bots/camera_test.cpp bots/defense/build_sites_test.cpp bots/defense/game_test.cpp
          bots/history_test.cpp bots/options_test.cpp bots/server_api_test.cpp bots/tickets_test.cpp
          metrics/server_metrics_test.cpp
          metrics/stats_test.cpp report/report_test.cpp run/games_test.cpp run/search_test.cpp
          scenario/scenario_test.cpp
  LINK Redoubt::loadtest_defense Redoubt::loadtest_run Redoubt::net)
