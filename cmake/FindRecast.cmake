# Finds Recast and Detour, whose Debian package has no CMake configuration.
# Defines Recast::Recast, Recast::Detour, Recast::DetourTileCache and Recast::DetourCrowd.

find_path(Recast_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
set(recast_parts Recast Detour DetourTileCache DetourCrowd)
set(recast_required Recast_INCLUDE_DIR)
foreach(part IN LISTS recast_parts)
  find_library(Recast_${part}_LIBRARY ${part})
  list(APPEND recast_required Recast_${part}_LIBRARY)
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Recast REQUIRED_VARS ${recast_required})

foreach(part IN LISTS recast_parts)
  if(Recast_FOUND AND NOT TARGET Recast::${part})
    add_library(Recast::${part} UNKNOWN IMPORTED)
    set_target_properties(Recast::${part} PROPERTIES
      IMPORTED_LOCATION "${Recast_${part}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${Recast_INCLUDE_DIR}")
  endif()
endforeach()
