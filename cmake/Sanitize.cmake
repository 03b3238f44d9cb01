# A sanitized build is run once, so compiling takes longer than running. Code outside the tick is
# left unoptimised, which compiles sooner and hides nothing from the sanitizer.

foreach(folder client/cpp server/admin server/app server/fleet server/match server/net server/replay
               server/store server/telemetry)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM targets redoubt_broadcast redoubt_ground_textures)
  set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -O0)
endforeach()
