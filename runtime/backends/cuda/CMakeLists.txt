# Needs nothing from NVIDIA to build: driver_api.hpp declares what it calls.
add_library(sheaf_backend_cuda STATIC
  clock.cpp context.cpp copy.cpp device.cpp discover.cpp driver.cpp fill.cpp kernel.cpp
  launch_shape.cpp marker.cpp ptx_image.cpp stream.cpp)
target_sources(sheaf_backend_cuda PRIVATE allocator.cpp images.cpp print_format.cpp printer.cpp
  address_space.cpp graph.cpp native_graph.cpp row_copy.cpp session.cpp)
target_link_libraries(sheaf_backend_cuda PUBLIC sheaf_jit ${CMAKE_DL_LIBS})
