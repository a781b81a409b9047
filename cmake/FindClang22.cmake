# Sheaf's plugins load into clang 22, which also builds Sheaf unless the user names a compiler.
find_program(SHEAF_CLANG NAMES clang++-22 HINTS /usr/lib/llvm-22/bin)
if(NOT SHEAF_CLANG)
  message(FATAL_ERROR "Sheaf needs clang 22. On Debian, scripts/demo installs it.")
endif()
file(REAL_PATH "${SHEAF_CLANG}" clang_binary)
cmake_path(GET clang_binary PARENT_PATH SHEAF_LLVM_BIN)
cmake_path(GET SHEAF_LLVM_BIN PARENT_PATH SHEAF_LLVM_ROOT)

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_CXX_COMPILER "${SHEAF_LLVM_BIN}/clang++")
endif()
