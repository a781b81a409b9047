add_library(sheaf_support STATIC
  cache/cache.cpp cache/cache_folder.cpp cache/digest.cpp settings.cpp system/host_memory.cpp
  processor/${CMAKE_SYSTEM_PROCESSOR}_identity.cpp)

set(parts address_space environment file kernel_lists libraries pages private_folder process
          process_limits thread_stack thread_states threads topology)
if(WIN32)
  list(APPEND parts futex win32)
  target_sources(sheaf_support PRIVATE processor/${CMAKE_SYSTEM_PROCESSOR}_windows_stack_switch.cpp)
  target_link_libraries(sheaf_support PUBLIC ntdll synchronization)
else()
  list(APPEND parts hidden_child huge_pages)
  target_sources(sheaf_support PRIVATE processor/${CMAKE_SYSTEM_PROCESSOR}_stack_switch.cpp)
  target_link_libraries(sheaf_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
endif()
list(TRANSFORM parts REPLACE ".+" "system/${SHEAF_SYSTEM}/\\0.cpp")
target_sources(sheaf_support PRIVATE ${parts})
target_compile_options(sheaf_support PRIVATE ${SHEAF_LIBRARY_OPTIONS})

sheaf_precompile(standard_headers HEADERS ${SHEAF_STANDARD_HEADERS} OPTIONS ${SHEAF_LIBRARY_OPTIONS})
sheaf_use_precompiled(standard_headers sheaf_support)
