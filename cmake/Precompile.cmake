# Outside headers would take most of the build's time, so targets share precompiled ones.
#
#   sheaf_precompile(name HEADERS header... [OPTIONS flag...] [LIBRARIES target...])
#   sheaf_use_precompiled(name target...)
#
# The targets must be libraries with the same language and optimisation flags as `name`.

function(sheaf_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;OPTIONS;LIBRARIES")
  set(empty "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  file(CONFIGURE OUTPUT "${empty}" CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${empty}")
  list(TRANSFORM arg_HEADERS REPLACE ".+" "<\\0>")
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS} "SHELL:-Xclang -fno-pch-timestamp")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  # Not through ccache: the result names this checkout's paths.
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "" CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON)
endfunction()

function(sheaf_use_precompiled name)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ${name})
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                               VISIBILITY_INLINES_HIDDEN ON)
  endforeach()
endfunction()

set(SHEAF_STANDARD_HEADERS
  algorithm array atomic bit charconv chrono condition_variable cstring deque functional list map
  memory mutex optional set shared_mutex span string thread unordered_map variant vector)
