sheaf_compiler_library(sheaf_lower_common
  SOURCES int128.cpp math.cpp pipeline.cpp
  DEPENDS sheaf_kernel)
