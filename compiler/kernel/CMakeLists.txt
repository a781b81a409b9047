sheaf_compiler_library(sheaf_kernel
  SOURCES
    builtins.cpp closure_hints.cpp debug.cpp kernel.cpp needs.cpp subroutines.cpp verify.cpp
    words.cpp)
