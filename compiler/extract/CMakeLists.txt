sheaf_compiler_library(sheaf_extract
  SOURCES
    address_spaces.cpp alignment.cpp annotations.cpp atomics.cpp attributes.cpp device_globals.cpp
    diagnose.cpp finish.cpp flatten.cpp group_effects.cpp group_statics.cpp group_variables.cpp
    hierarchy.cpp host_builtins.cpp host_habits.cpp identity.cpp import.cpp indexed_members.cpp lone_items.cpp names.cpp
    sharing.cpp simplify.cpp small_powers.cpp spare_barriers.cpp specialization.cpp tangles.cpp variables.cpp
    chosen_variables.cpp counters.cpp library_frames.cpp observation.cpp operator_sums.cpp
  DEPENDS sheaf_targets_common)
