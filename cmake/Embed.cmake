# Compiles files into a target.
#
#   redoubt_embed(<target> FUNCTION <namespace>::<name> FOLDER <folder> FILES <path>...)
#
# defines `redoubt::EmbeddedFiles <namespace>::<name>()`, which the caller declares (see
# shared/core/embedded.hpp). Each path is relative to the folder, and is the file's name in the
# binary. The files may be outputs of custom commands. Call it beside the target's definition.

function(redoubt_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION;FOLDER" "FILES")
  string(MAKE_C_IDENTIFIER "${arg_FUNCTION}" stem)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp")
  list(TRANSFORM arg_FILES PREPEND "${arg_FOLDER}/" OUTPUT_VARIABLE inputs)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${arg_FUNCTION}" "-DFOLDER=${arg_FOLDER}"
            "-DFILES=${arg_FILES}" "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${inputs} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${arg_FUNCTION}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# The build runs this same file as a script, to write the source. A string literal compiles many
# times faster than a list of numbers.
if(CMAKE_SCRIPT_MODE_FILE)
  string(REGEX MATCH "^(.+)::([^:]+)$" _ "${FUNCTION}")
  set(namespace "${CMAKE_MATCH_1}")
  set(name "${CMAKE_MATCH_2}")
  set(rows "")
  string(REPEAT "...." 250 line)  # MSVC takes a long literal only in pieces
  foreach(path IN LISTS FILES)
    file(SIZE "${FOLDER}/${path}" size)
    file(READ "${FOLDER}/${path}" hex HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
    string(REGEX REPLACE "${line}" "\\0\"\n\"" escaped "${escaped}")
    string(APPEND rows "      {\"${path}\", {\"${escaped}\", ${size}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "// Written by cmake/Embed.cmake.
#include \"shared/core/embedded.hpp\"

namespace ${namespace} {

::redoubt::EmbeddedFiles ${name}() {
  static constexpr ::redoubt::EmbeddedFile kFiles[] = {
${rows}  };
  return kFiles;
}

}  // namespace ${namespace}
")
endif()
