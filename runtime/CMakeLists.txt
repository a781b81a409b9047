set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(${SHEAF_LIBRARY_OPTIONS})

# The parts are libraries of their own, so that tests can reach what libsheaf hides.
foreach(part backends jit core trace api syclcompat)
  add_subdirectory(${part})
endforeach()

add_library(sheaf SHARED api/devices/backends.cpp)
target_link_libraries(sheaf PRIVATE sheaf_api sheaf_syclcompat ${SHEAF_BACKEND_LIBRARIES})
include(${SHEAF_SYSTEM}.cmake)

# A launch passes through many small functions of these files, so the linker optimises them together.
set_source_files_properties(
  api/commands/event.cpp api/commands/handler.cpp api/commands/library_calls.cpp
  api/commands/queue.cpp api/kernels/launch.cpp core/mailbox.cpp core/scheduler.cpp
  core/command.cpp core/device.cpp core/queue.cpp core/reclaimer.cpp core/shutdown.cpp
  core/timeline.cpp backends/cpu/kernel.cpp backends/cpu/pool.cpp backends/cpu/runner.cpp
  backends/cpu/stream.cpp backends/cpu/task_list.cpp backends/cpu/work_queue.cpp
  DIRECTORY api core backends/cpu PROPERTIES COMPILE_OPTIONS "${optimised_together}")
if(SHEAF_WITH_CUDA)
  set_source_files_properties(
    backends/cuda/context.cpp backends/cuda/device.cpp backends/cuda/launch_plan.cpp
    backends/cuda/stream.cpp backends/interface/activity.cpp
    DIRECTORY backends/cuda backends/interface PROPERTIES COMPILE_OPTIONS "${optimised_together}")
endif()
target_link_options(sheaf PRIVATE -flto -O3)

sheaf_use_precompiled(standard_headers sheaf_jit sheaf_core sheaf_trace)
sheaf_precompile(api_headers HEADERS ${SHEAF_STANDARD_HEADERS} sycl/queue.hpp)
sheaf_use_precompiled(api_headers sheaf_api sheaf_syclcompat)
