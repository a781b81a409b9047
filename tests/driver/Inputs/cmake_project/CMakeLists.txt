cmake_minimum_required(VERSION 3.25)
project(User CXX)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-fsycl HAS_SYCL)
if(NOT HAS_SYCL)
  message(FATAL_ERROR "The compiler does not take -fsycl")
endif()
add_compile_options(-fsycl)
add_link_options(-fsycl)

add_library(parts STATIC ../external/scaler.cpp ../external/weigh.cpp)
add_executable(user ../external/main.cpp)
target_link_libraries(user PRIVATE parts)
