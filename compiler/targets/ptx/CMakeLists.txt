sheaf_compiler_library(sheaf_targets_ptx
  SOURCES address_spaces.cpp alignment_tests.cpp atomics.cpp bfloat16.cpp
          coarsening.cpp collectives.cpp conversions.cpp differences.cpp dot_products.cpp
          early_start.cpp entry.cpp fixed_offsets.cpp latches.cpp long_copies.cpp remainders.cpp
          guarded_math.cpp images.cpp indices.cpp libdevice.cpp loops.cpp lower.cpp machine.cpp
          machine_code.cpp math.cpp printing.cpp stepped_loops.cpp strides.cpp switches.cpp table_cycles.cpp
          target.cpp tensor_cores.cpp toolkit.cpp wide_copies.cpp wide_fetches.cpp
  DEPENDS sheaf_targets_common)

set(own_library "${PROJECT_BINARY_DIR}/devicelib/ptx_library.bc")
add_dependencies(sheaf_targets_ptx sheaf_ptx_library)
set_source_files_properties("${own_library}" PROPERTIES GENERATED ON)
set_source_files_properties(libdevice.cpp PROPERTIES
  OBJECT_DEPENDS "${own_library}" COMPILE_DEFINITIONS SHEAF_PTX_LIBRARY="${own_library}")
