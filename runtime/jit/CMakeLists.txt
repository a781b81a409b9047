add_library(sheaf_jit STATIC
  background.cpp facts.cpp images.cpp specialiser.cpp ${SHEAF_SYSTEM}/program.cpp)
target_link_libraries(sheaf_jit PUBLIC sheaf_backend_interface)
