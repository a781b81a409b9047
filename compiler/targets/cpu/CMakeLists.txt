sheaf_compiler_library(sheaf_targets_cpu
  SOURCES
    crowded_loops.cpp divisions.cpp entry.cpp expressions.cpp failures.cpp flat_code.cpp gathers.cpp
    inline_math.cpp item_function.cpp lower.cpp memory_model.cpp masked_accesses.cpp masked_loads.cpp
    wide_shuffles.cpp own_library.cpp passes.cpp permutes.cpp pieces.cpp processor.cpp
    scalar_collectives.cpp target.cpp unroll_budget.cpp variables.cpp vector_math.cpp wide_masks.cpp
    elf_file.cpp other_widths.cpp sealed_math.cpp stacked_rows.cpp wide_products.cpp
    idle_atomics.cpp packed_integers.cpp spelled_ids.cpp work_item_record.cpp
  DEPENDS sheaf_targets_common sheaf_spmd)

math(EXPR release_number
  "(${PROJECT_VERSION_MAJOR} * 64 + ${PROJECT_VERSION_MINOR}) * 32 + ${PROJECT_VERSION_PATCH}")
set_source_files_properties(other_widths.cpp PROPERTIES
  COMPILE_DEFINITIONS SHEAF_RELEASE_NUMBER=${release_number})

set(own_library "${PROJECT_BINARY_DIR}/devicelib/cpu_library.bc")
add_dependencies(sheaf_targets_cpu sheaf_cpu_library)
set_source_files_properties("${own_library}" PROPERTIES GENERATED ON)
set_source_files_properties(own_library.cpp PROPERTIES
  OBJECT_DEPENDS "${own_library}" COMPILE_DEFINITIONS SHEAF_CPU_LIBRARY="${own_library}")
