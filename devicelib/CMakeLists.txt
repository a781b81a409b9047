# Unoptimised bitcode, from which extraction inlines what a kernel calls.
set(bitcode "${PROJECT_BINARY_DIR}/lib/sheaf/devicelib.bc")
set(parts)
foreach(name IN ITEMS complex images libc plain_images)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${name}.cpp DEPFILE ${name}.d VERBATIM
    COMMAND "${SHEAF_LLVM_BIN}/clang++" -std=c++20 -Wall -Wextra -O2 -fno-builtin -fno-math-errno
            -fno-exceptions -ffp-contract=off -Xclang -disable-llvm-passes -emit-llvm
            -I "${PROJECT_SOURCE_DIR}/include" -MD -MF ${name}.d
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp" -o ${name}.bc)
  list(APPEND parts ${name}.bc)
endforeach()

add_custom_command(OUTPUT "${bitcode}" DEPENDS ${parts} VERBATIM
  COMMAND "${SHEAF_LLVM_BIN}/llvm-link" ${parts} -o "${bitcode}")
add_custom_target(sheaf_devicelib ALL DEPENDS "${bitcode}")
install(FILES "${bitcode}" DESTINATION lib/sheaf)
