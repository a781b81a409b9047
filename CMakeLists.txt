cmake_minimum_required(VERSION 3.25)

include(cmake/FindClang22.cmake)
project(Sheaf VERSION 0.1.0 LANGUAGES C CXX)

option(SHEAF_WERROR "Treat warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/BuildSettings.cmake)
include(cmake/LLVMLibraries.cmake)

enable_testing()

add_subdirectory(compiler)
add_subdirectory(devicelib)
add_subdirectory(driver)
add_subdirectory(runtime)
add_subdirectory(tools)
add_subdirectory(tests)
add_subdirectory(scripts/support)

install(DIRECTORY include/ DESTINATION include)
