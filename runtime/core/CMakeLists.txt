add_library(sheaf_core STATIC
  buffer.cpp command.cpp deadlock.cpp device.cpp forced_order.cpp host_threads.cpp mailbox.cpp
  memory_operations.cpp outstanding.cpp queue.cpp reclaimer.cpp replay.cpp scheduler.cpp
  shutdown.cpp timeline.cpp usm.cpp verification.cpp)
target_link_libraries(sheaf_core PUBLIC sheaf_jit)
