# Links libsheaf.so, and adds the checker, which only Linux has.
set_target_properties(sheaf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${SHEAF_SOVERSION}
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(sheaf PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# nodelete: its threads outlive a dlclose of the library that brought it in.
target_link_options(sheaf PRIVATE LINKER:-z,nodelete,--gc-sections,-Bsymbolic-functions)
install(TARGETS sheaf LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT compiler)

# Such objects keep their machine code too, for the tests that link the parts.
set(optimised_together -flto -ffat-lto-objects)

add_subdirectory(checker)
sheaf_use_precompiled(standard_headers sheaf-check)
