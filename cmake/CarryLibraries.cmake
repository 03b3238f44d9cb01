# Runs while the tarball is being filled. Copies in the shared libraries that `programs` need, each
# with its licence, but for the C and C++ runtimes, which must be the host's own.

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+)\\.so")

# oneTBB loads its allocator by name, from beside itself.
set(tbb ${libraries})
list(FILTER tbb INCLUDE REGEX "/libtbb\\.so")
string(REGEX REPLACE "libtbb\\.so.*" libtbbmalloc.so.2 allocator "${tbb}")
if(EXISTS "${allocator}")
  list(APPEND libraries "${allocator}")
endif()

foreach(library IN LISTS libraries)
  file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/redoubt" FOLLOW_SYMLINK_CHAIN)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search "*-linux-*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(REAL_PATH "/usr/share/doc/${package}/copyright" notice)
    file(INSTALL "${notice}" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/doc/redoubt/notices"
         TYPE FILE RENAME "${package}")
  else()
    message(WARNING "No licence was found for ${library}; add it before you pass the tarball on.")
  endif()
endforeach()
