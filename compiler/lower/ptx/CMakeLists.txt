sheaf_compiler_library(sheaf_lower_ptx
  SOURCES address_spaces.cpp atomics.cpp coarsening.cpp collectives.cpp entries.cpp images.cpp indices.cpp
          libdevice.cpp loops.cpp lower.cpp math.cpp printing.cpp strides.cpp target.cpp
  DEPENDS sheaf_lower_common)
