cmake_minimum_required(VERSION 3.25)
project(Fetching CXX)

include(FetchContent)
FetchContent_Declare(Sheaf GIT_REPOSITORY "${URL}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
find_package(Sheaf REQUIRED)

add_executable(pi "${sheaf_SOURCE_DIR}/examples/pi.cpp")
add_sycl_to_target(TARGET pi)
