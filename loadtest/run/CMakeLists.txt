set(includes "")
set(entries "")
set(libraries "")
foreach(game IN LISTS games_with_bots)
  string(APPEND includes "#include \"loadtest/bots/${game}/game.hpp\"\n")
  string(APPEND entries "{\"${game}\", ${game}::make_game}, ")
  list(APPEND libraries Redoubt::loadtest_${game})
endforeach()
configure_file(game_table.cpp.in game_table.cpp @ONLY)

redoubt_module(loadtest_run
  SOURCES games.cpp local_server.cpp report_builder.cpp run.cpp scraper.cpp search.cpp
          subcommands.cpp worker.cpp "${CMAKE_CURRENT_BINARY_DIR}/game_table.cpp"
  PUBLIC Redoubt::loadtest_bots
  PRIVATE ${libraries})
