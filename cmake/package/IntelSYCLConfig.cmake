# find_package(IntelSYCL): Sheaf, under the names that projects for DPC++ use.
find_package(Sheaf CONFIG REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}/../Sheaf" NO_DEFAULT_PATH)

if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED GLOBAL)
  target_link_libraries(IntelSYCL::SYCL_CXX INTERFACE Sheaf::SYCL)
endif()

set(SYCL_FOUND TRUE)
set(SYCL_IMPLEMENTATION_ID Sheaf)
set(SYCL_LANGUAGE_VERSION 202012)
set(SYCL_COMPILER "${Sheaf_COMPILER}")
set(SYCL_FLAGS -fsycl)
set(SYCL_CXX_FLAGS "${CMAKE_CXX_FLAGS} -fsycl")
set(SYCL_LINK_FLAGS -fsycl)
set(SYCL_INCLUDE_DIR "${Sheaf_PREFIX}/include")
set(SYCL_INCLUDE_SYCL_DIR "${Sheaf_PREFIX}/include/sycl")
set(SYCL_LIBRARY_DIR "${Sheaf_PREFIX}/lib")
set(SYCL_LIBRARY "${Sheaf_PREFIX}/lib/libsheaf.so")
