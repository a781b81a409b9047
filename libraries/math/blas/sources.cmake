sheaf_math_sources(blas
  c_interface.cpp cublas.cpp elements.cpp engine.cpp function.cpp groups.cpp host_library.cpp job.cpp
  level1.cpp level2.cpp level3.cpp matrices.cpp mixed_product.cpp steps.cpp)
sheaf_math_kernels(blas batch_kernels.cpp)
target_link_libraries(sheaf-math PRIVATE sheaf_support)
