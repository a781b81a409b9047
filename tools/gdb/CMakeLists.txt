# gdb looks for a library's script under the library's own name.
set(loader "libsheaf.so.${PROJECT_VERSION}-gdb.py")
configure_file(load.py "${SHEAF_OUTPUT}/lib/${loader}" COPYONLY)
foreach(name __init__ arrays methods printers stepping work_item)
  configure_file(sheaf_gdb/${name}.py "${SHEAF_OUTPUT}/lib/sheaf/gdb/sheaf_gdb/${name}.py" COPYONLY)
  install(FILES sheaf_gdb/${name}.py DESTINATION lib/sheaf/gdb/sheaf_gdb COMPONENT runtime)
endforeach()

# Under /usr, gdb has a folder of scripts that it trusts. It would find one beside the library
# first, and refuse it.
install(CODE "
  set(folder lib)
  if(CMAKE_INSTALL_PREFIX MATCHES \"^/usr/?$|/_CPack_Packages/.*/usr$\")
    set(folder share/gdb/auto-load/usr/lib)
  endif()
  file(INSTALL [[${SHEAF_OUTPUT}/lib/${loader}]] DESTINATION \"\${CMAKE_INSTALL_PREFIX}/\${folder}\")"
  COMPONENT runtime)
