sheaf_compiler_library(sheaf_variant SOURCES assume.cpp inputs.cpp DEPENDS sheaf_kernel)
