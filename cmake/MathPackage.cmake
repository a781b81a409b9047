# For builds that were written for oneMKL: its CMake package, and a folder that serves as MKLROOT.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/MKL")
configure_file(cmake/package/MKLConfig.cmake "${package}/MKLConfig.cmake" COPYONLY)
file(STRINGS include/sheaf/math/mkl_version.h version REGEX "define INTEL_MKL_VERSION")
string(REGEX REPLACE ".* (....)0?(..?)..$" "\\1.\\2.0" version "${version}")
write_basic_package_version_file("${package}/MKLConfigVersion.cmake" VERSION ${version}
                                 COMPATIBILITY AnyNewerVersion)

set(root "${PROJECT_BINARY_DIR}/lib/sheaf/mkl")
file(MAKE_DIRECTORY "${root}/lib/cmake" "${root}/companions")
file(CREATE_LINK ../../../include/sheaf/math "${root}/include" SYMBOLIC)
file(CREATE_LINK ../../../../cmake/MKL "${root}/lib/cmake/mkl" SYMBOLIC)
file(CREATE_LINK . "${root}/lib/intel64" SYMBOLIC)

set(names core rt intel_lp64 intel_ilp64 sequential tbb_thread intel_thread gnu_thread sycl
    sycl_blas sycl_lapack sycl_dft sycl_sparse sycl_rng sycl_vm sycl_stats sycl_data_fitting)
list(TRANSFORM names PREPEND mkl_)
foreach(name IN LISTS names ITEMS onemath onemkl)
  # A linker tells a library's kind by what is in it.
  foreach(ending so a)
    file(CREATE_LINK ../../../libsheaf-math.so "${root}/lib/lib${name}.${ending}" SYMBOLIC)
  endforeach()
endforeach()

# oneMKL's link lines name these for its own sake. They lie apart, so that -L${MKLROOT}/lib does not
# hide the real ones.
foreach(name OpenCL tbb iomp5)
  file(WRITE "${root}/companions/lib${name}.so" "/* A linker script that links nothing. */\n")
endforeach()

install(DIRECTORY "${root}" DESTINATION lib/sheaf)
