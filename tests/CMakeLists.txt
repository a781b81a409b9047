# Tests are optional, so that building Sheaf needs only what Sheaf needs.
find_package(Python3 COMPONENTS Interpreter)
find_program(SHEAF_LIT lit HINTS "${SHEAF_LLVM_BIN}" NO_DEFAULT_PATH)

set(optional_backends)
foreach(name cuda opencl level_zero)
  if(TARGET sheaf_backend_${name})
    list(APPEND optional_backends ${name})
  endif()
endforeach()

if(Python3_FOUND AND SHEAF_LIT)
  configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
  add_test(NAME lit COMMAND Python3::Interpreter "${SHEAF_LIT}" -sv --show-unsupported
                            "${CMAKE_CURRENT_BINARY_DIR}")
else()
  message(STATUS "lit was not found (Debian: llvm-22-tools): only unit tests will run")
endif()

if(Python3_FOUND)
  add_test(NAME random_kernels
           COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/stress/kernels/fuzz"
                   --sheaf "${PROJECT_BINARY_DIR}" --count 99)
  set_tests_properties(random_kernels PROPERTIES SKIP_RETURN_CODE 77)
endif()

set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
add_subdirectory(fuzz)
add_subdirectory(level_zero)
add_subdirectory(memory_order)
add_subdirectory(stress)
add_subdirectory(unit)
