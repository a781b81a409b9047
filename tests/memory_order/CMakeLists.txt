# The runtime's own source under a model checker: see docs/internals/memory-order.md. It is not part
# of the default build: the tests build it first.
find_path(SHEAF_RELACY_INCLUDE relacy/relacy.hpp)
if(NOT SHEAF_RELACY_INCLUDE OR NOT Python3_FOUND)
  message(STATUS "Relacy (Debian: relacy-dev) or Python was not found: no test will check atomics")
  return()
endif()

set(checked_sources
  backends/cpu/job.cpp backends/cpu/pool.cpp backends/cpu/runner.cpp
  backends/cpu/stream.cpp backends/cpu/task_list.cpp backends/cpu/work_queue.cpp
  backends/cuda/backlog.cpp backends/cuda/batcher.cpp backends/interface/activity.cpp
  core/command.cpp core/device.cpp core/host_threads.cpp core/mailbox.cpp core/outstanding.cpp
  core/queue.cpp core/reclaimer.cpp core/scheduler.cpp core/shutdown.cpp core/timeline.cpp
  jit/background.cpp jit/facts.cpp jit/specialiser.cpp)
list(TRANSFORM checked_sources PREPEND "${PROJECT_SOURCE_DIR}/runtime/")

add_library(memory_order_runtime OBJECT EXCLUDE_FROM_ALL ${checked_sources})
# Linters should meet each of the runtime's files once, as the real library compiles it.
set_target_properties(memory_order_runtime PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_library(memory_order_scenarios OBJECT EXCLUDE_FROM_ALL
  scenarios/drivers.cpp scenarios/model.cpp scenarios/pool.cpp scenarios/scheduler.cpp
  scenarios/specialiser.cpp)

# Without assertions, whose own loads would add order that a release does not have.
set(instrumented -O1 -gline-tables-only -fsanitize=thread -fno-sanitize-thread-func-entry-exit
    -femulated-tls -fno-optimize-sibling-calls -ffunction-sections -USHEAF_ASSERTIONS)
sheaf_precompile(memory_order_headers HEADERS ${SHEAF_STANDARD_HEADERS} OPTIONS ${instrumented})
foreach(target memory_order_runtime memory_order_scenarios)
  target_compile_options(${target} PRIVATE ${instrumented})
  target_include_directories(${target} BEFORE PRIVATE stand_ins)
  sheaf_use_precompiled(memory_order_headers ${target})
endforeach()

# The subject exports nothing and has its own C++ library, so that the stand-ins serve all of it and
# only it. The runtime's other files come from the usual libraries.
add_library(memory_order_subject SHARED EXCLUDE_FROM_ALL
  stand_ins/cpu_launches.cpp stand_ins/instrumentation.cpp stand_ins/process.cpp stand_ins/waiting.cpp)
target_link_libraries(memory_order_subject PRIVATE
  memory_order_runtime memory_order_scenarios sheaf_core)
target_link_options(memory_order_subject PRIVATE -static-libstdc++
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/subject.map,--gc-sections,-z,now,-z,norelro")
set_target_properties(memory_order_subject PROPERTIES
  OUTPUT_NAME subject LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(memory_order_search EXCLUDE_FROM_ALL model/memory.cpp model/orders.cpp
  model/report.cpp model/search.cpp model/subject.cpp model/threads.cpp)
target_include_directories(memory_order_search SYSTEM PRIVATE "${SHEAF_RELACY_INCLUDE}")
target_link_options(memory_order_search PRIVATE LINKER:--no-as-needed)
target_link_libraries(memory_order_search PRIVATE memory_order_subject)
set_target_properties(memory_order_search PROPERTIES
  OUTPUT_NAME search RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_test(NAME memory_order.build
         COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target memory_order_search)
set_tests_properties(memory_order.build PROPERTIES FIXTURES_SETUP memory_order_build RUN_SERIAL ON)
foreach(job search weaken)
  add_test(NAME memory_order.${job}
           COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check" ${job}
                   --build "${PROJECT_BINARY_DIR}" --symbolizer "${SHEAF_LLVM_BIN}/llvm-symbolizer")
  set_tests_properties(memory_order.${job} PROPERTIES FIXTURES_REQUIRED memory_order_build)
endforeach()
