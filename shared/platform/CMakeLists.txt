# Each system's folder defines what the headers here declare.
set(parts child_process.cpp disk.cpp fatal_signals.cpp input_file.cpp interfaces.cpp machine.cpp
          process.cpp usage.cpp)
if(WIN32)
  list(APPEND parts file_access.cpp)
  list(TRANSFORM parts PREPEND windows/)
  set(system_libraries advapi32 iphlpapi psapi winmm ws2_32)
else()
  if(APPLE)
    list(APPEND parts kernel_macos.cpp)
  else()
    list(APPEND parts kernel_linux.cpp)
  endif()
  list(TRANSFORM parts PREPEND posix/)
endif()

redoubt_module(platform
  SOURCES cgroup.cpp cpu.cpp deferred_stop.cpp log.cpp replace_file.cpp temporary_folder.cpp ${parts}
  PUBLIC Redoubt::core
  PRIVATE spdlog::spdlog Threads::Threads ${system_libraries})

if(WIN32)
  target_sources(redoubt_platform INTERFACE
    "${CMAKE_CURRENT_SOURCE_DIR}/windows/$<IF:$<BOOL:${MSVC}>,utf8.manifest,utf8.rc>")
endif()
if(MINGW)
  target_sources(redoubt_platform PRIVATE windows/thread_exit.cpp)
  target_link_options(redoubt_platform INTERFACE LINKER:--undefined=redoubt_order_thread_exit)
endif()
