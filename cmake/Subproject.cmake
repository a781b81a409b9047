# Sheaf inside another project, through FetchContent or add_subdirectory. It is built on its own,
# with clang 22, so that the project's compiler and flags do not reach it, nor its tests the project.
include(ExternalProject)

set(Sheaf_PREFIX "${CMAKE_CURRENT_BINARY_DIR}/build")
file(MAKE_DIRECTORY "${Sheaf_PREFIX}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include" "${Sheaf_PREFIX}/include" SYMBOLIC)

set(settings -S <SOURCE_DIR> -B <BINARY_DIR> -G "${CMAKE_GENERATOR}"
    "-DSHEAF_CLANG=${SHEAF_CLANG}" "-DSHEAF_WERROR=${SHEAF_WERROR}")
ExternalProject_Add(sheaf_build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}" BINARY_DIR "${Sheaf_PREFIX}"
  CONFIGURE_COMMAND "${CMAKE_COMMAND}" -E env --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS
                    --unset=LDFLAGS "${CMAKE_COMMAND}" ${settings}
  BUILD_COMMAND "${CMAKE_COMMAND}" --build <BINARY_DIR> --target sheaf++ sheaf-math sycl-ls
  BUILD_ALWAYS ON USES_TERMINAL_BUILD ON INSTALL_COMMAND "")

include("${CMAKE_CURRENT_LIST_DIR}/package/SheafTargets.cmake")
add_dependencies(Sheaf::SYCL sheaf_build)
