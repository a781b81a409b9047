add_library(sheaf_support STATIC
  cache/cache.cpp cache/cache_folder.cpp cache/digest.cpp settings.cpp system/file.cpp
  system/hidden_child.cpp system/host_memory.cpp system/huge_pages.cpp system/process_limits.cpp
  system/threads.cpp)
target_sources(sheaf_support PRIVATE processor/${CMAKE_SYSTEM_PROCESSOR}_identity.cpp
                                     processor/${CMAKE_SYSTEM_PROCESSOR}_stack_switch.cpp)
target_link_libraries(sheaf_support PUBLIC Threads::Threads)
target_compile_options(sheaf_support PRIVATE ${SHEAF_LIBRARY_OPTIONS})

sheaf_precompile(standard_headers HEADERS ${SHEAF_STANDARD_HEADERS} OPTIONS ${SHEAF_LIBRARY_OPTIONS})
sheaf_use_precompiled(standard_headers sheaf_support)
