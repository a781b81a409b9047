cmake_minimum_required(VERSION 3.21)
project(User CXX)

find_package(Sheaf REQUIRED)
add_executable(user kernel.cpp main.cpp)
add_sycl_to_target(TARGET user SOURCES kernel.cpp)
target_compile_options(user PRIVATE -O0)
