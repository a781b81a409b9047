add_executable(sycl-ls sycl-ls/main.cpp)
target_link_libraries(sycl-ls PRIVATE sheaf)
install(TARGETS sycl-ls RUNTIME DESTINATION bin COMPONENT runtime)

add_executable(sheaf-cache sheaf-cache/main.cpp)
target_link_libraries(sheaf-cache PRIVATE sheaf_support $<$<BOOL:${WIN32}>:sheaf>)
install(TARGETS sheaf-cache RUNTIME DESTINATION bin COMPONENT runtime)

if(NOT WIN32)
  add_subdirectory(gdb)
endif()
