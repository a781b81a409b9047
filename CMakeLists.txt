cmake_minimum_required(VERSION 3.25)

include(cmake/FindClang22.cmake)
option(SHEAF_WERROR "Treat warnings as errors" OFF)
option(SHEAF_ASSERTIONS "Test the invariants of the compiler and the runtime" OFF)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

set(SHEAF_PLATFORM "" CACHE STRING "Build only what programs need, for this other platform")
if(SHEAF_PLATFORM)
  include(cmake/OtherPlatform.cmake)
endif()

project(Sheaf VERSION 0.1.0 DESCRIPTION "SYCL 2020 on stock LLVM" LANGUAGES C CXX)
# Changes only when a symbol in runtime/symbols.txt has to go.
set(SHEAF_SOVERSION 1)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/BuildSettings.cmake)
include(cmake/Precompile.cmake)

add_subdirectory(support)
add_subdirectory(devicelib)
add_subdirectory(runtime)
add_subdirectory(libraries/math)
add_subdirectory(tools)
if(SHEAF_PLATFORM)
  return()
endif()

include(cmake/LLVMLibraries.cmake)
enable_testing()

add_subdirectory(compiler)
add_subdirectory(driver)
add_subdirectory(tests)
add_subdirectory(scripts/support)

include(cmake/Packaging.cmake)
