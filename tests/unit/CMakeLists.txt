if(TARGET sheaf_backend_cuda)
  add_subdirectory(cuda)
endif()

find_package(GTest)
if(GTest_FOUND)
  add_executable(cpu_limits_test cpu_limits_test.cpp cpu_partition_test.cpp match_test.cpp)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_sources(cpu_limits_test PRIVATE x86_level_test.cpp)
  endif()
  set_target_properties(cpu_limits_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(cpu_limits_test PRIVATE sheaf_backend_cpu GTest::gtest_main)
  add_test(NAME unit.cpu_limits COMMAND cpu_limits_test)

  add_executable(ended_threads_test ended_threads_test.cpp)
  set_target_properties(ended_threads_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(ended_threads_test PRIVATE sheaf_backend_cpu GTest::gtest_main)
  target_link_options(ended_threads_test PRIVATE LINKER:--wrap=_ZN5sheaf22other_threads_are_goneEv)
  add_test(NAME unit.ended_threads COMMAND ended_threads_test)

  add_executable(own_math_test own_math_test.cpp rounding_test.cpp)
  set_target_properties(own_math_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(own_math_test PRIVATE -O1 -ffp-contract=off)
  target_link_libraries(own_math_test PRIVATE GTest::gtest_main)
  add_test(NAME unit.own_math COMMAND own_math_test)

  add_executable(cache_test cache_test.cpp settings_test.cpp)
  set_target_properties(cache_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(cache_test PRIVATE -O0)
  target_link_libraries(cache_test PRIVATE sheaf_support GTest::gtest_main)
  add_test(NAME unit.cache COMMAND cache_test)

  add_executable(core_test mailbox_test.cpp timeline_test.cpp)
  set_target_properties(core_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(core_test PRIVATE -O0)
  target_link_libraries(core_test PRIVATE sheaf_core GTest::gtest_main)
  add_test(NAME unit.core COMMAND core_test)
endif()
