add_executable(sheaf-lower main.cpp)
target_link_libraries(sheaf-lower PRIVATE sheaf_embed sheaf_specialise)
# The runtime tells one build from another by this hash.
target_link_options(sheaf-lower PRIVATE LINKER:--build-id=sha1)
# A copy of LLVM's library may travel beside libsheaf.
set_target_properties(sheaf-lower PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/sheaf" INSTALL_RPATH "$ORIGIN/.."
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sheaf-lower DESTINATION lib/sheaf COMPONENT lowering)
