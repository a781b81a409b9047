find_package(Threads REQUIRED)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Static, so that unit tests can reach what libsheaf hides.
add_library(sheaf_backend STATIC backend/settings.cpp)
target_link_libraries(sheaf_backend PUBLIC Threads::Threads)

# Each back end makes a static library sheaf_backend_<name>, unless its headers are missing.
foreach(backend IN ITEMS cpu cuda)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/backends/${backend}/CMakeLists.txt")
    add_subdirectory(backends/${backend})
  endif()
endforeach()
