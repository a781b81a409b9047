# Sheaf::SYCL and add_sycl_to_target, for find_package and for FetchContent.
# The file that includes this one has set Sheaf_PREFIX to the folder with bin, include and lib.

set(Sheaf_COMPILER "${Sheaf_PREFIX}/bin/sheaf++")
if(TARGET Sheaf::SYCL)
  return()
endif()

add_library(Sheaf::SYCL INTERFACE IMPORTED GLOBAL)
# sheaf++ needs only -fsycl. The folder and the macro are for tools that read compile_commands.json.
set_target_properties(Sheaf::SYCL PROPERTIES
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-fsycl>"
  INTERFACE_COMPILE_DEFINITIONS __SYCL_SINGLE_SOURCE__=1
  INTERFACE_INCLUDE_DIRECTORIES "${Sheaf_PREFIX}/include"
  INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:CXX>:-fsycl>"
  SHEAF_LAUNCHER "${CMAKE_CURRENT_LIST_DIR}/launch"
  SHEAF_COMPILER "${Sheaf_COMPILER}")

# CMAKE_CXX_FLAGS cannot hold -fsanitize=sycl where the project's compiler is not sheaf++.
set(SHEAF_CHECK OFF CACHE STRING "Build with Sheaf's checker: OFF, ON for SYCL files, or ALL C++ files")
set_property(CACHE SHEAF_CHECK PROPERTY STRINGS OFF ON ALL)
string(TOUPPER "${SHEAF_CHECK}" _sheaf_check)
if(SHEAF_CHECK AND NOT _sheaf_check MATCHES "^(ON|ALL|1|YES|Y|TRUE)$")
  message(FATAL_ERROR "SHEAF_CHECK is '${SHEAF_CHECK}', but must be OFF, ON or ALL")
elseif(SHEAF_CHECK)
  set_property(TARGET Sheaf::SYCL APPEND PROPERTY INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=sycl>")
  set_property(TARGET Sheaf::SYCL APPEND PROPERTY INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:CXX>:-fsanitize=sycl>")
  if(_sheaf_check STREQUAL ALL)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _sheaf_for_each_target _sheaf_check "${CMAKE_SOURCE_DIR}")
  endif()
endif()

# add_sycl_to_target(TARGET name [SOURCES file...]). Without SOURCES, all its C++ files are SYCL.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET SOURCES)
  set(target ${arg_TARGET} ${arg_UNPARSED_ARGUMENTS})
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "add_sycl_to_target: '${target}' is not a target")
  endif()

  get_target_property(headers Sheaf::SYCL INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(${target} SYSTEM PRIVATE "${headers}")
  target_compile_features(${target} PRIVATE cxx_std_17)
  # Whatever links a static library needs the device link and the runtime.
  get_target_property(link_options Sheaf::SYCL INTERFACE_LINK_OPTIONS)
  target_link_options(${target} PUBLIC "${link_options}")
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS)
    get_target_property(value Sheaf::SYCL INTERFACE_${property})
    if(arg_SOURCES)
      set_property(SOURCE ${arg_SOURCES} TARGET_DIRECTORY ${target} APPEND PROPERTY ${property} "${value}")
    else()
      set_property(TARGET ${target} APPEND PROPERTY ${property} "${value}")
    endif()
  endforeach()
  if(arg_SOURCES)
    # A header that was precompiled without -fsycl is of no use to them.
    set_property(SOURCE ${arg_SOURCES} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
  add_dependencies(${target} Sheaf::SYCL)
endfunction()

function(_sheaf_for_each_target action directory)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    cmake_language(CALL ${action} ${target})
  endforeach()
  get_property(subdirectories DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _sheaf_for_each_target(${action} "${subdirectory}")
  endforeach()
endfunction()

function(_sheaf_check target)
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=sycl>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "$<$<LINK_LANGUAGE:CXX>:-fsanitize=sycl>")
  set_property(TARGET ${target} PROPERTY DISABLE_PRECOMPILE_HEADERS ON)
endfunction()

# CMake has one C++ compiler for a whole project. Where that is not sheaf++, a launcher puts sheaf++
# in its place in each command that needs it. Launchers such as ccache stay, behind ours.
function(_sheaf_launch target)
  get_target_property(launcher Sheaf::SYCL SHEAF_LAUNCHER)
  get_target_property(compiler Sheaf::SYCL SHEAF_COMPILER)
  foreach(property CXX_COMPILER_LAUNCHER CXX_LINKER_LAUNCHER)
    get_property(others TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${target} PROPERTY ${property} "${launcher}" "${compiler}" ${others} --)
  endforeach()
endfunction()

function(_sheaf_choose_compiler)
  # By its banner, since it may be behind a link or a wrapper such as mpicxx.
  separate_arguments(more UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${more} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "^Sheaf ")
    _sheaf_for_each_target(_sheaf_launch "${CMAKE_SOURCE_DIR}")
  endif()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _sheaf_choose_compiler)
