# Builds the libraries and tools that programs for SHEAF_PLATFORM need. They go into a folder of the
# native build, where `sheaf++ --target=` finds them. scripts/cross runs this build.
if(SHEAF_PLATFORM STREQUAL "aarch64-linux-gnu")
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR aarch64)
elseif(SHEAF_PLATFORM STREQUAL "x86_64-w64-mingw32")
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_SYSTEM_PROCESSOR x86_64)
else()
  message(FATAL_ERROR "SHEAF_PLATFORM is '${SHEAF_PLATFORM}', and not aarch64-linux-gnu or x86_64-w64-mingw32.")
endif()
set(CMAKE_C_COMPILER_TARGET ${SHEAF_PLATFORM})
set(CMAKE_CXX_COMPILER_TARGET ${SHEAF_PLATFORM})
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()

cmake_path(GET CMAKE_BINARY_DIR PARENT_PATH parent)
set(SHEAF_NATIVE_BUILD "${parent}" CACHE PATH "The build folder of the sheaf++ that compiles kernels")

# The drivers' headers serve every platform, but lie among this machine's own.
foreach(folder CL level_zero)
  file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/drivers")
  file(CREATE_LINK /usr/include/${folder} "${CMAKE_BINARY_DIR}/drivers/${folder}" SYMBOLIC)
endforeach()
list(PREPEND CMAKE_INCLUDE_PATH "${CMAKE_BINARY_DIR}/drivers")
