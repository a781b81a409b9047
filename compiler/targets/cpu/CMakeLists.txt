sheaf_compiler_library(sheaf_targets_cpu
  SOURCES
    crowded_loops.cpp entry.cpp expressions.cpp failures.cpp flat_code.cpp gathers.cpp inline_math.cpp
    item_function.cpp lower.cpp memory_model.cpp narrow_accesses.cpp passes.cpp pieces.cpp
    processor.cpp reconvergence.cpp scalar_collectives.cpp
    target.cpp unroll_budget.cpp variables.cpp vector_math.cpp wide_masks.cpp
    elf_file.cpp work_item_record.cpp
  DEPENDS sheaf_targets_common sheaf_spmd)
