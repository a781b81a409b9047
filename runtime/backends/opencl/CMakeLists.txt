# Needs only the Khronos headers to build: the loader is opened at run time.
add_library(sheaf_backend_opencl STATIC
  context.cpp describe.cpp device.cpp discover.cpp function.cpp interop.cpp loader.cpp program.cpp
  row_copy.cpp stream.cpp vendors.cpp)
target_include_directories(sheaf_backend_opencl SYSTEM PRIVATE "${SHEAF_OPENCL_INCLUDE}")
target_link_libraries(sheaf_backend_opencl PUBLIC sheaf_backend_spirv_common)
target_compile_definitions(sheaf_backend_opencl PRIVATE CL_TARGET_OPENCL_VERSION=300)
if(WIN32)
  # The Khronos headers include MinGW's <intrin.h>, which defines a function of clang's again, and
  # includes a header that clang warns of.
  target_compile_definitions(sheaf_backend_opencl PRIVATE __INTRINSIC_DEFINED___cpuidex
                                                          _CLANG_DISABLE_CRT_DEPRECATION_WARNINGS)
endif()
