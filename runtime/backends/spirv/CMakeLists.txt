# What the OpenCL and Level Zero back ends share.
add_library(sheaf_backend_spirv STATIC
  device.cpp fill.cpp kernel.cpp launch.cpp shutdown.cpp staging.cpp stream.cpp)
target_link_libraries(sheaf_backend_spirv PUBLIC sheaf_backend ${CMAKE_DL_LIBS})
