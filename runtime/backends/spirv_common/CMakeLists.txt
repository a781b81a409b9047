# What the OpenCL and Level Zero back ends share.
add_library(sheaf_backend_spirv_common STATIC
  device.cpp fill.cpp kernel.cpp launch.cpp staging.cpp stream.cpp)
target_link_libraries(sheaf_backend_spirv_common PUBLIC sheaf_jit ${CMAKE_DL_LIBS})
