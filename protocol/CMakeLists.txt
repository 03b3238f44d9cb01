set(schema "${CMAKE_CURRENT_SOURCE_DIR}/messages.fbs")
set(generated "${PROJECT_BINARY_DIR}/generated")

add_custom_command(
  OUTPUT "${generated}/protocol/messages_generated.h"
  COMMAND flatbuffers::flatc --cpp --cpp-std c++17 --scoped-enums -o "${generated}/protocol" "${schema}"
  DEPENDS "${schema}")

add_library(redoubt_protocol INTERFACE "${generated}/protocol/messages_generated.h")
add_library(Redoubt::protocol ALIAS redoubt_protocol)
target_include_directories(redoubt_protocol SYSTEM INTERFACE "$<BUILD_INTERFACE:${generated}>")
target_link_libraries(redoubt_protocol INTERFACE flatbuffers::flatbuffers)
