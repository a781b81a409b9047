add_library(sheaf-math SHARED)
target_include_directories(sheaf-math PRIVATE "${PROJECT_SOURCE_DIR}/include/sheaf/math")
target_compile_options(sheaf-math PRIVATE ${SHEAF_LIBRARY_OPTIONS})
target_link_libraries(sheaf-math PRIVATE sheaf ${CMAKE_DL_LIBS} m)
if(WIN32)
  set_target_properties(sheaf-math PROPERTIES PREFIX "" ARCHIVE_OUTPUT_DIRECTORY "${SHEAF_OUTPUT}/lib")
  target_link_options(sheaf-math PRIVATE LINKER:--export-all-symbols,--gc-sections)
else()
  # nodelete: commands that are under way, and the libraries' handles, outlive a dlclose.
  target_link_options(sheaf-math PRIVATE LINKER:-z,nodelete,-z,defs,--gc-sections,--exclude-libs,ALL)
  # The vendor's code evicts this path from the caches, so each function on it costs a small call dear.
  set_source_files_properties(
    blas/cublas.cpp blas/elements.cpp blas/function.cpp blas/job.cpp blas/level1.cpp blas/level2.cpp
    blas/level3.cpp common/call.cpp common/cuda_stream.cpp
    PROPERTIES COMPILE_OPTIONS "-flto;-fno-semantic-interposition")
  target_link_options(sheaf-math PRIVATE -flto -O3 LINKER:-Bsymbolic-functions)
endif()
set_target_properties(sheaf-math PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${SHEAF_SOVERSION})
install(TARGETS sheaf-math LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT compiler)

sheaf_precompile(math_headers HEADERS ${SHEAF_STANDARD_HEADERS} complex sycl/sycl.hpp
                 OPTIONS ${SHEAF_LIBRARY_OPTIONS})
sheaf_use_precompiled(math_headers sheaf-math)

if(SHEAF_PLATFORM)
  set(kernel_compiler "${SHEAF_NATIVE_BUILD}/bin/sheaf++" --target=${SHEAF_PLATFORM})
  set(kernel_compiler_parts "${SHEAF_NATIVE_BUILD}/bin/sheaf++"
      "${SHEAF_NATIVE_BUILD}/lib/sheaf/passes.so" sheaf_devicelib)
else()
  set(kernel_compiler sheaf++)
  set(kernel_compiler_parts sheaf++ sheaf_frontend sheaf_passes sheaf_devicelib)
endif()

# sheaf_math_kernels(domain source...) adds sources that hold kernels, for every kind of device.
function(sheaf_math_kernels domain)
  foreach(source IN LISTS ARGN)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${domain}.${source}.o")
    set(path "${CMAKE_CURRENT_SOURCE_DIR}/${domain}/${source}")
    add_custom_command(OUTPUT "${object}" DEPFILE "${object}.d" VERBATIM
      DEPENDS "${path}" ${kernel_compiler_parts}
      COMMAND ${kernel_compiler} -fsycl -fsycl-targets=nvptx64-nvidia-cuda,spir64 --cuda-path=none
              -fsheaf-cpu-levels=3 -std=c++20 -O2 -fPIC -fvisibility=hidden -Wall -Wextra
              -I "${PROJECT_SOURCE_DIR}" -MD -MF "${object}.d" -c "${path}" -o "${object}")
    target_sources(sheaf-math PRIVATE "${object}")
  endforeach()
endfunction()

function(sheaf_math_sources domain)
  list(TRANSFORM ARGN PREPEND "${domain}/")
  target_sources(sheaf-math PRIVATE ${ARGN})
endfunction()

sheaf_math_sources(common call.cpp cuda_stream.cpp footprint.cpp staging.cpp vendor_library.cpp)
foreach(domain blas lapack dft sparse)
  include(${domain}/sources.cmake)
endforeach()
