# sheaf_bitcode(target file [OPTIONS ...] SOURCES ...) links the sources into one file.
function(sheaf_bitcode target bitcode)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS;SOURCES")
  set(parts)
  if(CMAKE_CXX_COMPILER_TARGET)
    list(APPEND arg_OPTIONS --target=${CMAKE_CXX_COMPILER_TARGET})
  endif()
  foreach(name IN LISTS arg_SOURCES)
    add_custom_command(OUTPUT ${name}.bc DEPENDS ${name}.cpp DEPFILE ${name}.d VERBATIM
      COMMAND "${SHEAF_LLVM_BIN}/clang++" -std=c++20 -Wall -Wextra -O2 -fno-builtin -fno-math-errno
              -fno-exceptions -ffp-contract=off -emit-llvm
              -I "${PROJECT_SOURCE_DIR}" -I "${PROJECT_SOURCE_DIR}/include" ${arg_OPTIONS}
              -MD -MF ${name}.d -c "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp" -o ${name}.bc)
    list(APPEND parts ${name}.bc)
  endforeach()
  add_custom_command(OUTPUT "${bitcode}" DEPENDS ${parts} VERBATIM
    COMMAND "${SHEAF_LLVM_BIN}/llvm-link" ${parts} -o "${bitcode}")
  add_custom_target(${target} ALL DEPENDS "${bitcode}")
endfunction()

set(unoptimised -Xclang -disable-llvm-passes)

# Unoptimised bitcode, from which extraction inlines what a kernel calls.
file(MAKE_DIRECTORY "${SHEAF_OUTPUT}/lib/sheaf")
set(bitcode "${SHEAF_OUTPUT}/lib/sheaf/devicelib.bc")
sheaf_bitcode(sheaf_devicelib "${bitcode}" OPTIONS ${unoptimised}
              SOURCES complex images libc plain_images)
install(FILES "${bitcode}" DESTINATION lib/sheaf)

if(WIN32)
  add_subdirectory(windows)
endif()
if(SHEAF_PLATFORM)
  return()
endif()

# Math and printing for PTX, and math for the CPU. They are built into the lowering, so no
# installation can lack them.
sheaf_bitcode(sheaf_ptx_library "${CMAKE_CURRENT_BINARY_DIR}/ptx_library.bc"
              OPTIONS ${unoptimised} -fno-stack-protector SOURCES ptx_math ptx_print)
sheaf_bitcode(sheaf_cpu_library "${CMAKE_CURRENT_BINARY_DIR}/cpu_library.bc"
              OPTIONS -fno-stack-protector -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
                      -mllvm -inline-threshold=100000 SOURCES cpu_math)
