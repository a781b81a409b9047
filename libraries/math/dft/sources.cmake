sheaf_math_sources(dft c_interface.cpp configuration.cpp cufft.cpp descriptor.cpp fftw.cpp
                   host_transform.cpp layout.cpp transform.cpp)
sheaf_math_kernels(dft move_kernels.cpp)
