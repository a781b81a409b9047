find_path(SHEAF_TEST_ZE_INCLUDE level_zero/ze_ddi.h)
find_library(SHEAF_TEST_ZE_LOADER ze_loader)
find_package(OpenCL QUIET)
if(NOT SHEAF_TEST_ZE_INCLUDE OR NOT SHEAF_TEST_ZE_LOADER OR NOT OpenCL_FOUND)
  message(STATUS "The Level Zero test driver needs Debian's libze-dev and ocl-icd-opencl-dev")
  return()
endif()

find_package(Threads REQUIRED)
include_directories(SYSTEM "${SHEAF_TEST_ZE_INCLUDE}")
add_compile_options(-O0)

add_library(sheaf_test_level_zero SHARED
  driver/appends.cpp driver/devices.cpp driver/empty_tables.cpp driver/engine.cpp driver/events.cpp
  driver/memory.cpp driver/modules.cpp driver/opencl.cpp driver/queues.cpp driver/spirv.cpp
  driver/state.cpp driver/transfers.cpp)
target_link_libraries(sheaf_test_level_zero PRIVATE OpenCL::OpenCL Threads::Threads)
target_compile_definitions(sheaf_test_level_zero PRIVATE CL_TARGET_OPENCL_VERSION=300
                                                         CL_USE_DEPRECATED_OPENCL_2_2_APIS)
# Loaders unload their drivers, whose threads go on.
target_link_options(sheaf_test_level_zero PRIVATE LINKER:-z,nodelete,-z,defs)
set_target_properties(sheaf_test_level_zero PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

sheaf_precompile(test_driver_headers HEADERS ${SHEAF_STANDARD_HEADERS} random)
sheaf_use_precompiled(test_driver_headers sheaf_test_level_zero)

add_executable(level_zero_probe probe/behaviour.cpp probe/main.cpp probe/rules.cpp)
target_link_libraries(level_zero_probe PRIVATE "${SHEAF_TEST_ZE_LOADER}" Threads::Threads)
set_target_properties(level_zero_probe PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
