cmake_minimum_required(VERSION 3.21)
project(MathUser CXX)

find_package(MKL 2025 CONFIG REQUIRED)
add_executable(user ../../../driver/Inputs/mkl_user.cpp)
target_link_libraries(user PRIVATE MKL::MKL_SYCL::BLAS MKL::MKL_SYCL MKL::MKL_DPCPP)

# As builds do that look for files.
find_library(library mkl_sycl PATHS "${MKL_ROOT}/lib" NO_DEFAULT_PATH REQUIRED)
find_path(header oneapi/mkl.hpp PATHS "${MKL_ROOT}/include" NO_DEFAULT_PATH REQUIRED)
