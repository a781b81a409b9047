# What other build systems use to find Sheaf, and the Debian packages. The files are made in the
# build tree, which so serves as an installation too.
include(CMakePackageConfigHelpers)

set(lib "${PROJECT_BINARY_DIR}/lib")
foreach(name SheafConfig.cmake SheafTargets.cmake launch)
  configure_file(cmake/package/${name} "${lib}/cmake/Sheaf/${name}" COPYONLY)
endforeach()
write_basic_package_version_file("${lib}/cmake/Sheaf/SheafConfigVersion.cmake"
                                 COMPATIBILITY AnyNewerVersion)
configure_file(cmake/package/IntelSYCLConfig.cmake "${lib}/cmake/IntelSYCL/IntelSYCLConfig.cmake" COPYONLY)
configure_file(cmake/package/sheaf.pc.in "${lib}/pkgconfig/sheaf.pc" @ONLY)
include(cmake/MathPackage.cmake)

# Laid out like DPC++'s folder, for builds that fix the compiler's name or ask for that folder.
set(aliases "${lib}/sheaf/aliases")
file(MAKE_DIRECTORY "${aliases}/bin" "${aliases}/lib")
foreach(name clang++ dpcpp icpx icx)
  file(CREATE_LINK ../../../../bin/sheaf++ "${aliases}/bin/${name}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../include "${aliases}/include" SYMBOLIC)
file(CREATE_LINK ../../../cmake "${aliases}/lib/cmake" SYMBOLIC)
file(CREATE_LINK ../../../libsheaf.so "${aliases}/lib/libsycl.so" SYMBOLIC)

install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY "${lib}/cmake" "${lib}/pkgconfig" DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY "${aliases}" DESTINATION lib/sheaf)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/sheaf)
install(DIRECTORY docs examples DESTINATION share/doc/sheaf)

# A program needs only the runtime, which needs no LLVM.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME libsheaf${SHEAF_SOVERSION})
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "sheaf-lower, ocl-icd-libopencl1, libze1")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "libopenblas0-pthread, liblapacke, libfftw3-single3, libfftw3-double3")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${lib}")
set(control "${PROJECT_BINARY_DIR}/debian")
file(WRITE "${control}/triggers" "activate-noawait ldconfig\n")
file(WRITE "${control}/shlibs"
     "libsheaf ${SHEAF_SOVERSION} libsheaf${SHEAF_SOVERSION} (>= ${PROJECT_VERSION})\n"
     "libsheaf-math ${SHEAF_SOVERSION} libsheaf${SHEAF_SOVERSION} (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA "${control}/shlibs" "${control}/triggers")
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The library that programs need, and sycl-ls.")

# dpkg-shlibdeps overlooks LLVM's library, which these two find through their run path.
set(runtime "${CPACK_DEBIAN_RUNTIME_PACKAGE_NAME} (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_LOWERING_PACKAGE_NAME sheaf-lower)
set(CPACK_DEBIAN_LOWERING_PACKAGE_DEPENDS "${runtime}, libllvm22")
set(CPACK_DEBIAN_LOWERING_DESCRIPTION
    "Makes a kernel's code for a device that its program was not compiled for.")

set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME sheaf)
set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS "${runtime}, sheaf-lower (= ${PROJECT_VERSION}), clang-22")
set(CPACK_DEBIAN_COMPILER_PACKAGE_RECOMMENDS llvm-22)
set(CPACK_DEBIAN_COMPILER_PACKAGE_SUGGESTS "libomp-22-dev | libomp-dev, lld-22")
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "The compiler sheaf++, its headers and the manual.")

foreach(component runtime lowering compiler)
  string(TOUPPER ${component} upper)
  install(FILES LICENSE DESTINATION share/doc/${CPACK_DEBIAN_${upper}_PACKAGE_NAME} RENAME copyright
          COMPONENT ${component})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sheaf project")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
