# scripts/fuzz builds and runs these. A fuzzer has instrumented copies of its parser's sources, and
# takes everything else from the ordinary libraries.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PARSER;LIBRARIES")
  list(TRANSFORM arg_PARSER PREPEND "${PROJECT_SOURCE_DIR}/")
  add_library(fuzz_${name}_parser OBJECT EXCLUDE_FROM_ALL ${arg_PARSER})
  # Linters should meet each of these files once, as the product compiles it.
  set_target_properties(fuzz_${name}_parser PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(fuzz_${name}_parser PUBLIC -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                         -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_link_libraries(fuzz_${name}_parser PUBLIC ${arg_LIBRARIES})

  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_parser)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
  set_target_properties(fuzz_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

add_fuzzer(cache_entry
  PARSER support/cache/cache_folder.cpp support/cache/digest.cpp support/system/linux/file.cpp
         support/system/linux/private_folder.cpp
  LIBRARIES sheaf_support)
add_fuzzer(driver_flags
  PARSER driver/linked_file.cpp driver/options.cpp driver/response_files.cpp driver/targets.cpp
  LIBRARIES sheaf_driver)
add_fuzzer(image
  PARSER runtime/backends/cpu/stored_code.cpp runtime/backends/cuda/ptx_image.cpp
  LIBRARIES sheaf_backend_interface)
add_fuzzer(selector
  PARSER runtime/api/devices/device_filter.cpp runtime/api/devices/filter_selector.cpp
  LIBRARIES sheaf)
add_fuzzer(settings PARSER support/settings.cpp LIBRARIES sheaf_support)
add_fuzzer(suppressions PARSER runtime/checker/suppressions.cpp)
