add_library(sheaf_driver STATIC
  clang_command.cpp link_inputs.cpp linked_file.cpp math_flags.cpp openmp.cpp options.cpp
  platform.cpp process.cpp response_files.cpp targets.cpp)
target_compile_definitions(sheaf_driver PUBLIC
  SHEAF_VERSION="${PROJECT_VERSION}" SHEAF_LLVM_BIN="${SHEAF_LLVM_BIN}")
target_link_libraries(sheaf_driver PUBLIC sheaf_llvm_support)

add_executable(sheaf++ cards.cpp main.cpp preamble.cpp precompiled.cpp supervisor.cpp)
target_link_libraries(sheaf++ PRIVATE sheaf_driver sheaf_support)
install(TARGETS sheaf++ DESTINATION bin)

add_executable(sheaf-ld checked_link.cpp linker.cpp)
target_link_libraries(sheaf-ld PRIVATE sheaf_driver)
set_target_properties(sheaf-ld PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/sheaf")
install(TARGETS sheaf-ld DESTINATION lib/sheaf)

# Building sheaf++ alone gives a compiler that works.
add_dependencies(sheaf++ sheaf-ld sheaf-device-link sheaf_devicelib sheaf_frontend sheaf_passes)
add_dependencies(sheaf++ sheaf sheaf-lower)
