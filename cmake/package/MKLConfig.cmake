# find_package(MKL): Sheaf's math library, under the names of Intel's package.

# A real oneMKL that the user has named comes first.
file(REAL_PATH "${CMAKE_CURRENT_LIST_FILE}" _sheaf_own_config)
foreach(_sheaf_root IN ITEMS "${MKL_ROOT}" "$ENV{MKLROOT}")
  if(_sheaf_root AND EXISTS "${_sheaf_root}/lib/cmake/mkl/MKLConfig.cmake")
    file(REAL_PATH "${_sheaf_root}/lib/cmake/mkl/MKLConfig.cmake" _sheaf_named_config)
    if(NOT _sheaf_named_config STREQUAL _sheaf_own_config)
      include("${_sheaf_named_config}")
      return()
    endif()
  endif()
endforeach()

get_filename_component(_sheaf_packages "${_sheaf_own_config}/../.." ABSOLUTE)
find_package(Sheaf CONFIG REQUIRED PATHS "${_sheaf_packages}/Sheaf" NO_DEFAULT_PATH)

set(MKL_ROOT "${Sheaf_PREFIX}/lib/sheaf/mkl")
set(MKL_INCLUDE "${Sheaf_PREFIX}/include/sheaf/math")
set(MKL_LIBRARIES "${Sheaf_PREFIX}/lib/libsheaf-math.so")
set(MKL_IMPORTED_TARGETS MKL::MKL)
if(TARGET MKL::MKL)
  return()
endif()

add_library(MKL::MKL INTERFACE IMPORTED GLOBAL)
set_target_properties(MKL::MKL PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${MKL_INCLUDE}"
  INTERFACE_LINK_LIBRARIES "${MKL_LIBRARIES}")
# As in Intel's package, integers have 64 bits unless the project asks for 32.
if(NOT MKL_INTERFACE STREQUAL "lp64" AND NOT MKL_INTERFACE_FULL MATCHES "_lp64$")
  set_target_properties(MKL::MKL PROPERTIES INTERFACE_COMPILE_OPTIONS -DMKL_ILP64)
endif()

foreach(_sheaf_name IN ITEMS DPCPP SYCL SYCL::BLAS SYCL::LAPACK SYCL::DFT SYCL::SPARSE SYCL::RNG SYCL::VM)
  add_library(MKL::MKL_${_sheaf_name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(MKL::MKL_${_sheaf_name} INTERFACE MKL::MKL Sheaf::SYCL)
endforeach()
