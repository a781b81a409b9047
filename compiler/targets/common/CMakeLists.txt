sheaf_compiler_library(sheaf_targets_common
  SOURCES array_loops.cpp bfloat16.cpp fast_math.cpp formulas.cpp int128.cpp math.cpp
    odd_accesses.cpp pipeline.cpp reconvergence.cpp shared_math.cpp small_arrays.cpp
  DEPENDS sheaf_kernel)
