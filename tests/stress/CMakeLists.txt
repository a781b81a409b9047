# Copies of libsheaf with the hostile back end in CUDA's place, and the model test on each. They are
# not part of the default build: the tests that need them build them first.
set(runtime_parts sheaf_api sheaf_syclcompat sheaf_trace sheaf_core sheaf_backend_cpu sheaf_jit
    sheaf_backend_interface sheaf_support)

function(add_hostile_runtime copy)
  add_library(sheaf_${copy} SHARED EXCLUDE_FROM_ALL
    hostile/device.cpp hostile/heap.cpp hostile/machine.cpp hostile/operations.cpp)
  # It has libsheaf's name, so LD_LIBRARY_PATH puts it under any program.
  set_target_properties(sheaf_${copy} PROPERTIES
    OUTPUT_NAME sheaf SOVERSION ${SHEAF_SOVERSION}
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${copy}")
  target_link_options(sheaf_${copy} PRIVATE LINKER:-z,nodelete)
endfunction()

function(add_model copy)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${copy}")
  set(objects)
  foreach(name commands execute graphs)
    set(object "${folder}/${name}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND sheaf++ -fsycl -std=c++20 -fPIC -Wall -Wextra $<$<BOOL:${SHEAF_WERROR}>:-Werror>
              ${ARGN} -I "${PROJECT_SOURCE_DIR}" -MD -MF "${object}.d"
              -c "${CMAKE_CURRENT_SOURCE_DIR}/model/${name}.cpp" -o "${object}"
      DEPENDS model/${name}.cpp sheaf++ sheaf_frontend sheaf_passes
      DEPFILE "${object}.d" COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  file(MAKE_DIRECTORY "${folder}")

  add_executable(model_${copy} EXCLUDE_FROM_ALL ${objects})
  set_target_properties(model_${copy} PROPERTIES
    OUTPUT_NAME model RUNTIME_OUTPUT_DIRECTORY "${folder}")
  target_link_libraries(model_${copy} PRIVATE sheaf_model sheaf_${copy})
  add_dependencies(stress_tests model_${copy})
endfunction()

function(add_stress_test name)
  add_test(NAME stress.${name} COMMAND ${ARGN})
  set_tests_properties(stress.${name} PROPERTIES FIXTURES_REQUIRED stress_build
    ENVIRONMENT_MODIFICATION ONEAPI_DEVICE_SELECTOR=unset:)
endfunction()

function(add_programs_on copy)
  if(Python3_FOUND AND SHEAF_LIT)
    list(TRANSFORM ARGN PREPEND "${PROJECT_BINARY_DIR}/tests/e2e/")
    add_stress_test(${copy}.programs
      Python3::Interpreter "${SHEAF_LIT}" -sv -j1 -D runtime=${copy} ${ARGN})
  endif()
endfunction()

add_custom_target(stress_tests)
add_dependencies(stress_tests sheaf sycl-ls)
add_test(NAME stress.build
         COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target stress_tests)
set_tests_properties(stress.build PROPERTIES FIXTURES_SETUP stress_build RUN_SERIAL ON)

add_library(sheaf_model OBJECT EXCLUDE_FROM_ALL
  model/faults.cpp model/generate.cpp model/main.cpp model/ordering.cpp model/program.cpp
  model/sequential.cpp)

add_hostile_runtime(hostile)
target_link_libraries(sheaf_hostile PRIVATE ${runtime_parts})
add_model(hostile -O1)
add_stress_test(hostile.model model_hostile run 1 3000)
add_stress_test(hostile.verified model_hostile run 3001 300)
set_tests_properties(stress.hostile.verified PROPERTIES ENVIRONMENT SHEAF_VERIFY=1)
add_stress_test(hostile.faults model_hostile faults 1 8)

# The same programs on the real library. lit runs them on each driver, as model.test.
add_executable(model_real EXCLUDE_FROM_ALL model/no_control.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/hostile/commands.o" "${CMAKE_CURRENT_BINARY_DIR}/hostile/execute.o"
  "${CMAKE_CURRENT_BINARY_DIR}/hostile/graphs.o")
set_target_properties(model_real PROPERTIES OUTPUT_NAME model RUNTIME_OUTPUT_DIRECTORY real)
target_link_libraries(model_real PRIVATE sheaf_model sheaf)
add_dependencies(model_real model_hostile)
add_dependencies(stress_tests model_real)

add_executable(rare_failures EXCLUDE_FROM_ALL rare_failures.cpp)
set_target_properties(rare_failures PROPERTIES RUNTIME_OUTPUT_DIRECTORY hostile)
target_compile_options(rare_failures PRIVATE -O0)
target_link_libraries(rare_failures PRIVATE sheaf_hostile)
add_dependencies(stress_tests rare_failures)
add_stress_test(hostile.rare_failures rare_failures)

execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-runtime-dir
                OUTPUT_VARIABLE compiler_runtimes OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB sanitizer_runtimes "${compiler_runtimes}/libclang_rt.tsan*")
if(NOT sanitizer_runtimes)
  message(STATUS "The sanitizers were not found (Debian: libclang-rt-22-dev): no test will use them")
  return()
endif()

set(runtime_sources)
foreach(part IN LISTS runtime_parts)
  get_target_property(sources ${part} SOURCES)
  get_target_property(folder ${part} SOURCE_DIR)
  list(TRANSFORM sources PREPEND "${folder}/")
  list(APPEND runtime_sources ${sources})
endforeach()

foreach(sanitizer thread address)
  set(flags -O0 -gline-tables-only -fsanitize=${sanitizer})
  add_hostile_runtime(${sanitizer})
  target_sources(sheaf_${sanitizer} PRIVATE ${runtime_sources})
  target_compile_options(sheaf_${sanitizer} PRIVATE ${flags})
  target_compile_definitions(sheaf_${sanitizer} PRIVATE SHEAF_VERSION="${PROJECT_VERSION}")
  target_precompile_headers(sheaf_${sanitizer} PRIVATE
    <sycl/queue.hpp> <algorithm> <chrono> <deque> <functional> <map> <mutex> <span> <thread>)
  # Linters should meet each of the runtime's files once, as the real library compiles it.
  set_target_properties(sheaf_${sanitizer} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  add_model(${sanitizer} ${flags})
  target_link_options(model_${sanitizer} PRIVATE -fsanitize=${sanitizer})
  add_stress_test(${sanitizer}.model model_${sanitizer} run 10001 300)
endforeach()
add_stress_test(address.faults model_address faults 9)
add_programs_on(thread runtime/queues.cpp scenarios/queue_lifetime.cpp)
add_programs_on(address runtime/buffers.cpp scenarios/compat_async.cpp)
