# Built beside the sources of tests/driver/Inputs/external.
cmake_minimum_required(VERSION 3.21)
project(User C CXX)

find_package(${PACKAGE} REQUIRED)
find_package(${PACKAGE} REQUIRED)

add_library(parts STATIC scaler.cpp weigh.cpp)
if(PACKAGE STREQUAL IntelSYCL)
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-fsycl has_sycl)
  if(NOT has_sycl OR NOT SYCL_LANGUAGE_VERSION EQUAL 202012 OR NOT EXISTS "${SYCL_LIBRARY}")
    message(FATAL_ERROR "This is not a SYCL compiler")
  endif()
  target_link_libraries(parts PRIVATE IntelSYCL::SYCL_CXX)
else()
  target_link_libraries(parts PRIVATE Sheaf::SYCL)
endif()

add_executable(user main.cpp host.cpp plain.c)
add_sycl_to_target(TARGET user SOURCES main.cpp)
target_link_libraries(user parts)
