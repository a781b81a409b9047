sheaf_compiler_library(sheaf_kernel SOURCES builtins.cpp kernel.cpp needs.cpp verify.cpp)
