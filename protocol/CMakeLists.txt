set(generated "${PROJECT_BINARY_DIR}/generated")

# redoubt_schema(<name> [<included schema>...]) generates protocol/<name>_generated.h.
function(redoubt_schema name)
  list(TRANSFORM ARGN APPEND ".fbs")
  add_custom_command(
    OUTPUT "${generated}/protocol/${name}_generated.h"
    COMMAND "${REDOUBT_FLATC}" --cpp --cpp-std c++17 --scoped-enums -o "${generated}/protocol"
            "${CMAKE_CURRENT_SOURCE_DIR}/${name}.fbs"
    DEPENDS "${name}.fbs" ${ARGN})
  set(headers ${headers} "${generated}/protocol/${name}_generated.h" PARENT_SCOPE)
endfunction()

redoubt_schema(messages)
redoubt_schema(defense messages)
redoubt_schema(rally)
redoubt_schema(mode_pack)
redoubt_schema(storage messages)
redoubt_schema(journal messages storage)
redoubt_schema(replay messages storage)

add_library(redoubt_protocol INTERFACE ${headers})
add_library(Redoubt::protocol ALIAS redoubt_protocol)
target_include_directories(redoubt_protocol SYSTEM INTERFACE "$<BUILD_INTERFACE:${generated}>")
target_link_libraries(redoubt_protocol INTERFACE flatbuffers::flatbuffers)
