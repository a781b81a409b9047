sheaf_math_sources(dft configuration.cpp cufft.cpp descriptor.cpp fftw.cpp layout.cpp
                   parallel_loop.cpp transform.cpp)
sheaf_math_kernels(dft move_kernels.cpp)
target_link_libraries(sheaf-math PRIVATE sheaf_support)
