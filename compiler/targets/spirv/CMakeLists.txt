sheaf_compiler_library(sheaf_targets_spirv
  SOURCES address_spaces.cpp atomics.cpp back_end.cpp barriers.cpp casts.cpp check.cpp collectives.cpp
          composites.cpp constants.cpp emulated_sub_groups.cpp entry.cpp instructions.cpp
          integers.cpp intrinsics.cpp launch_words.cpp loop_exits.cpp math.cpp memory.cpp
          narrow_indices.cpp ocloc.cpp pointer_arguments.cpp printing.cpp short_products.cpp
          splitter.cpp target.cpp
  DEPENDS sheaf_targets_common)
