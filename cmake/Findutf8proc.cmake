# Finds utf8proc, whose Debian package has no CMake configuration. Defines utf8proc::utf8proc.

find_path(utf8proc_INCLUDE_DIR utf8proc.h)
find_library(utf8proc_LIBRARY NAMES utf8proc utf8proc_static)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(utf8proc REQUIRED_VARS utf8proc_LIBRARY utf8proc_INCLUDE_DIR)

if(utf8proc_FOUND AND NOT TARGET utf8proc::utf8proc)
  add_library(utf8proc::utf8proc UNKNOWN IMPORTED)
  set_target_properties(utf8proc::utf8proc PROPERTIES
    IMPORTED_LOCATION "${utf8proc_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${utf8proc_INCLUDE_DIR}")
  # Or on Windows its header would import the functions from a DLL.
  if(utf8proc_LIBRARY MATCHES "(_static\\.lib|utf8proc\\.a)$")
    target_compile_definitions(utf8proc::utf8proc INTERFACE UTF8PROC_STATIC)
  endif()
endif()
