# Runs `npm ci` unless node_modules is newer than both files that describe it.

get_filename_component(web "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(installed "${web}/node_modules/.package-lock.json")
if("${web}/package.json" IS_NEWER_THAN "${installed}"
   OR "${web}/package-lock.json" IS_NEWER_THAN "${installed}")
  execute_process(COMMAND "${NPM}" ci --ignore-scripts --loglevel=error
                  WORKING_DIRECTORY "${web}" COMMAND_ERROR_IS_FATAL ANY)
endif()
