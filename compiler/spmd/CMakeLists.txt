sheaf_compiler_library(sheaf_spmd
  SOURCES
    access_plan.cpp affine_rules.cpp barriers.cpp batch_width.cpp control_plan.cpp cost_model.cpp lane_builder.cpp
    obstacles.cpp pass_runner.cpp prepare.cpp private_memory.cpp retry_loops.cpp row_loops.cpp
    shape_analysis.cpp shared_updates.cpp subroutine_forms.cpp vectorise.cpp waiting.cpp widen_affine.cpp
    widen_atomics.cpp widen_blocks.cpp widen_calls.cpp widen_checks.cpp
    widen_control.cpp widen_memory.cpp widen_operations.cpp
  DEPENDS sheaf_kernel)
