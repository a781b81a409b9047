sheaf_math_sources(lapack cuda.cpp cuda_arrays.cpp cuda_batched.cpp cuda_libraries.cpp
                   cuda_single.cpp failures.cpp fortran.cpp host.cpp problem.cpp routines.cpp run.cpp)
