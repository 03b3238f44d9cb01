# A sanitized build is run once, so compiling takes longer than running. Only the inner loops, and
# what the fuzzers spend their time in, are optimised.

set(optimised core defense engine map_images nav physics replication stream texture)
if(REDOUBT_SANITIZE MATCHES "fuzzer")
  list(APPEND optimised match store terrain)
endif()
foreach(module IN LISTS optimised)
  target_compile_options(redoubt_${module} PRIVATE -O1)
endforeach()

# The sanitized server bakes one texture, so one instruction set is enough.
target_compile_definitions(redoubt_texture PRIVATE HWY_COMPILE_ONLY_STATIC)
