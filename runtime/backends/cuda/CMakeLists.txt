# Needs nothing from NVIDIA to build: driver_api.hpp declares what it calls.
add_library(sheaf_backend_cuda STATIC
  address_space.cpp allocator.cpp backlog.cpp batcher.cpp chain.cpp clock.cpp context.cpp copy.cpp
  device.cpp discover.cpp driver.cpp fill.cpp graph.cpp images.cpp kernel.cpp landings.cpp
  launch_plan.cpp launch_shape.cpp launching.cpp marker.cpp movements.cpp mover.cpp native_graph.cpp
  preparation.cpp print_format.cpp printer.cpp ptx_image.cpp row_copy.cpp session.cpp stager.cpp
  stream.cpp)
target_link_libraries(sheaf_backend_cuda PUBLIC sheaf_jit ${CMAKE_DL_LIBS})
