# A sanitized build is run once, so compiling takes longer than running. Everything is left
# unoptimised, which compiles sooner and hides nothing from the sanitizer, but for the inner loops.

foreach(module core defense engine map_images nav physics replication stream terrain texture)
  target_compile_options(redoubt_${module} PRIVATE -O1)
endforeach()
