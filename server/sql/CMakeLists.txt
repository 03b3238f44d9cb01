redoubt_module(sql COLD
  SOURCES migrations.cpp postgres_values.cpp sqlite.cpp
  PUBLIC Redoubt::platform
  PRIVATE Boost::headers SQLite::SQLite3)
if(REDOUBT_POSTGRES)
  target_sources(redoubt_sql PRIVATE postgres.cpp)
  target_link_libraries(redoubt_sql PRIVATE PostgreSQL::PostgreSQL)
  add_library(without_postgres OBJECT EXCLUDE_FROM_ALL without_postgres.cpp)  # for clang-tidy
  target_link_libraries(without_postgres PRIVATE Redoubt::platform)
else()
  target_sources(redoubt_sql PRIVATE without_postgres.cpp)
endif()
redoubt_embed(redoubt_sql FUNCTION redoubt::sql::migration_scripts
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/migrations"
  FILES 0001_matches.sql 0002_records.sql 0003_replays.sql 0004_mode_packs.sql 0005_daily.sql)
