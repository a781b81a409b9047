add_library(sheaf-check SHARED
  allocations.cpp blind_spots.cpp c_library.cpp cell_vectors.cpp clock.cpp faults.cpp history.cpp
  host_code.cpp launches.cpp listener.cpp operations.cpp order.cpp pages.cpp process.cpp report.cpp
  runs.cpp sarif.cpp sites.cpp suppressions.cpp threads.cpp transfers.cpp window.cpp worker.cpp
  worker_bounds.cpp worker_races.cpp)
target_sources(sheaf-check PRIVATE
  mpi/buffers.cpp mpi/datatypes.cpp mpi/functions.cpp mpi/library.cpp mpi/messages.cpp)
target_link_libraries(sheaf-check PRIVATE sheaf sheaf_backend_interface)
target_compile_definitions(sheaf-check PRIVATE SHEAF_VERSION="${PROJECT_VERSION}")
# `free` reads thread-local variables, so finding them must not allocate.
target_compile_options(sheaf-check PRIVATE -ftls-model=initial-exec -fno-builtin-free -Wno-psabi)
set_target_properties(sheaf-check PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${SHEAF_SOVERSION})
target_link_options(sheaf-check PRIVATE LINKER:-z,nodelete,-z,defs,--gc-sections,-Bsymbolic-functions)
install(TARGETS sheaf-check LIBRARY DESTINATION lib COMPONENT compiler)
