# Links sheaf.dll. It holds and exports GCC's C++ library, unwinder and threads. So a program needs
# no other DLL, and shares one heap, one locale and one kind of exception with Sheaf.
set(system "${PROJECT_SOURCE_DIR}/support/system/windows")
set(lib "${SHEAF_OUTPUT}/lib")

# What each program and DLL holds itself.
add_library(sheaf_start STATIC "${system}/start/call_once.cpp" "${system}/start/exit.cpp")
set_target_properties(sheaf sheaf_start PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${lib}")
set(wraps --wrap=exit,--wrap=__once_proxy)

target_sources(sheaf PRIVATE "${system}/condition_waits.cpp" "${system}/start/call_once.cpp")
set_target_properties(sheaf PROPERTIES PREFIX "")
target_link_options(sheaf PRIVATE -nostdlib++ -static-libgcc
  LINKER:--export-all-symbols,--gc-sections,--wrap=__once_proxy,--wrap=pthread_mutex_lock
  LINKER:--wrap=pthread_cond_wait,--wrap=pthread_cond_signal,--wrap=pthread_cond_broadcast)

# The linker would export no symbol of those libraries that Sheaf's own files also define, as hidden.
set(exports "EXPORTS\n")
foreach(name stdc++ gcc_eh winpthread)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --target=${SHEAF_PLATFORM} -print-file-name=lib${name}.a
    OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${SHEAF_LLVM_BIN}/llvm-nm" --quiet --extern-only --defined-only -P "${archive}"
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "\n[^.\n][^ \n]* [TBDR] " symbols "${listing}")
  list(REMOVE_DUPLICATES symbols)
  list(TRANSFORM symbols REPLACE " T $" "")
  list(TRANSFORM symbols REPLACE " . $" " DATA")
  string(APPEND exports ${symbols})
  target_link_libraries(sheaf PRIVATE -Wl,--whole-archive "${archive}" -Wl,--no-whole-archive)
endforeach()
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/gcc_libraries.def" CONTENT "${exports}\n" @ONLY)
target_sources(sheaf PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/gcc_libraries.def")
set(optimised_together -flto)

# Clang and users still name those libraries, and find empty ones here.
foreach(name stdc++ gcc_s pthread winpthread)
  file(CONFIGURE OUTPUT "${lib}/lib${name}.a" CONTENT "!<arch>\n")
endforeach()
target_link_libraries(sheaf INTERFACE sheaf_start "-L${lib}" -Wl,${wraps})

# sheaf++ gives this to clang, which puts what starts with $ after the user's arguments. The main
# thread gets as much stack as on Linux.
file(CONFIGURE OUTPUT "${lib}/link.cfg" @ONLY CONTENT [[
-L<CFGDIR>
$-lsheaf_start
$-l:libsheaf.dll.a
-Wl,@wraps@
-Wl,--stack,8388608
]])
