add_library(sheaf_trace STATIC
  nvtx.cpp scheduler_log.cpp trace.cpp trace_writer.cpp)
target_link_libraries(sheaf_trace PUBLIC sheaf_core)
