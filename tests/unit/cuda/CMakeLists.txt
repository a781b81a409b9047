# Not in lib/, which is laid out like an installation.
add_library(sheaf_test_cuda SHARED test_driver_devices.cpp test_driver_graphs.cpp
  test_driver_images.cpp test_driver_kernels.cpp test_driver_memory.cpp test_driver_state.cpp)
set_target_properties(sheaf_test_cuda PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_compile_options(sheaf_test_cuda PRIVATE -O0)

find_package(GTest QUIET)
if(NOT GTest_FOUND)
  return()
endif()

add_executable(cuda_test batch_test.cpp device_test.cpp early_start_test.cpp image_test.cpp
  launch_test.cpp machine_code_test.cpp memory_test.cpp mover_test.cpp print_test.cpp)
set_target_properties(cuda_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(cuda_test PRIVATE TEST_DRIVER_PATH="libsheaf_test_cuda.so")
target_compile_options(cuda_test PRIVATE -O0)
target_link_libraries(cuda_test PRIVATE sheaf_backend_cuda sheaf_test_cuda GTest::gtest_main)
add_test(NAME unit.cuda COMMAND cuda_test)

find_path(SHEAF_CUDA_INCLUDE cuda.h HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES include)
if(SHEAF_CUDA_INCLUDE)
  target_sources(cuda_test PRIVATE driver_api_test.cpp)
  target_include_directories(cuda_test SYSTEM PRIVATE "${SHEAF_CUDA_INCLUDE}")
endif()
