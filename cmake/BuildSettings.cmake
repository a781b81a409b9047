set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(SHEAF_CCACHE ccache)
if(SHEAF_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}"
      CCACHE_SLOPPINESS=pch_defines,time_macros "${SHEAF_CCACHE}")
endif()

add_compile_options(-Wall -Wextra $<$<BOOL:${SHEAF_WERROR}>:-Werror>)
add_compile_definitions($<$<BOOL:${SHEAF_ASSERTIONS}>:SHEAF_ASSERTIONS>)
include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")

find_package(Threads REQUIRED)
# For all that goes into libsheaf.
set(SHEAF_LIBRARY_OPTIONS -ffunction-sections -fdata-sections)
if(NOT WIN32)
  list(APPEND SHEAF_LIBRARY_OPTIONS -fno-plt)
endif()
# Names the folders that hold one system's sources.
string(TOLOWER ${CMAKE_SYSTEM_NAME} SHEAF_SYSTEM)

# The build tree is laid out like an installation, so that bin/sheaf++ works from either.
if(SHEAF_PLATFORM)
  set(SHEAF_OUTPUT "${SHEAF_NATIVE_BUILD}/lib/sheaf/${SHEAF_PLATFORM}")
else()
  set(SHEAF_OUTPUT "${PROJECT_BINARY_DIR}")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${SHEAF_OUTPUT}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${SHEAF_OUTPUT}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME compiler)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
# Otherwise CMake pads the search path with empty entries, which mean the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
