# The browser client: npm's tools bundle it, and Redoubt::web holds the result.

find_program(NODE_PROGRAM NAMES node nodejs REQUIRED)
find_program(NPM_PROGRAM NAMES npm.cmd npm REQUIRED)

set(web "${CMAKE_CURRENT_SOURCE_DIR}")
set(packages "${web}/node_modules/.package-lock.json")
set(js "${PROJECT_SOURCE_DIR}/client/js")
set(wire "${js}/generated/messages_generated.ts" "${js}/generated/rally/rally_generated.ts")
set(site "${CMAKE_CURRENT_BINARY_DIR}/site")
set(site_files index.html loader.js app.js style.css icon.svg)
set(admin_files index.html app.js style.css)
list(TRANSFORM site_files PREPEND "${site}/" OUTPUT_VARIABLE site_paths)
list(TRANSFORM admin_files PREPEND "${site}/admin/" OUTPUT_VARIABLE admin_paths)
list(APPEND site_paths ${admin_paths})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* page/* admin/* "${js}/src/*")

# Every build folder shares the outputs of these two, so each keeps what is up to date.
add_custom_command(
  OUTPUT "${packages}"
  COMMAND "${CMAKE_COMMAND}" "-DNPM=${NPM_PROGRAM}" -P scripts/install.cmake
  DEPENDS package.json package-lock.json
  WORKING_DIRECTORY "${web}"
  COMMENT "Installing the browser client's packages"
  VERBATIM)

add_custom_command(
  OUTPUT ${wire}
  COMMAND "${CMAKE_COMMAND}" -E env "FLATC=${REDOUBT_FLATC}"
          "${NODE_PROGRAM}" "${web}/scripts/generate.js" --if-stale
  DEPENDS "${PROJECT_SOURCE_DIR}/protocol/messages.fbs" "${PROJECT_SOURCE_DIR}/protocol/rally.fbs"
  COMMENT "Generating the protocol's TypeScript"
  VERBATIM)

add_custom_command(
  OUTPUT ${site_paths}
  COMMAND "${NODE_PROGRAM}" "${web}/scripts/bundle.js" "${site}"
  DEPENDS ${sources} "${packages}" ${wire} scripts/bundle.js tsconfig.json
  COMMENT "Bundling the browser client"
  VERBATIM)

add_custom_target(redoubt_site DEPENDS ${site_paths})

redoubt_module(web SOURCES site.hpp PUBLIC Redoubt::core)
redoubt_embed(redoubt_web FUNCTION redoubt::web::files FOLDER "${site}" FILES ${site_files})
redoubt_embed(redoubt_web FUNCTION redoubt::web::admin_files FOLDER "${site}/admin"
              FILES ${admin_files})
add_dependencies(redoubt_web redoubt_site)
