sheaf_math_sources(dft configuration.cpp cufft.cpp descriptor.cpp fftw.cpp layout.cpp transform.cpp)
sheaf_math_kernels(dft move_kernels.cpp)
