add_executable(sycl-ls sycl-ls/main.cpp)
target_link_libraries(sycl-ls PRIVATE sheaf)
install(TARGETS sycl-ls RUNTIME DESTINATION bin)
