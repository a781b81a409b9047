# find_package(Sheaf). Every path is relative to this file, so the installation can move.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Sheaf_FOUND FALSE)
  set(Sheaf_NOT_FOUND_MESSAGE "Sheaf's package needs CMake 3.21 or later")
  return()
endif()

cmake_policy(VERSION 3.21)
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" Sheaf_PREFIX)
get_filename_component(Sheaf_PREFIX "${Sheaf_PREFIX}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/SheafTargets.cmake")
