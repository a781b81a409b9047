sheaf_compiler_library(sheaf_lower_common
  SOURCES formulas.cpp int128.cpp math.cpp odd_accesses.cpp pipeline.cpp
  DEPENDS sheaf_kernel)
