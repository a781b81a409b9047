add_library(sheaf_backend_cpu STATIC
  core_share.cpp device.cpp job.cpp kernel.cpp launch.cpp lowered_image.cpp memory_tasks.cpp
  pool.cpp runner.cpp stored_code.cpp stream.cpp task_list.cpp width_choice.cpp work_queue.cpp)
target_sources(sheaf_backend_cpu PRIVATE crew.cpp launch_memory.cpp long_launch.cpp
  virtual_memory.cpp ${SHEAF_SYSTEM}/load_image.cpp)
if(NOT WIN32)
  target_sources(sheaf_backend_cpu PRIVATE linux/code_names.cpp)
endif()
target_link_libraries(sheaf_backend_cpu PUBLIC sheaf_jit)
target_compile_definitions(sheaf_backend_cpu PRIVATE SHEAF_VERSION="${PROJECT_VERSION}")
