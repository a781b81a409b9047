add_library(sheaf_passes MODULE extractor.cpp kernel_passes.cpp plugin.cpp twins.cpp)
target_link_libraries(sheaf_passes PRIVATE sheaf_embed sheaf_specialise)
sheaf_use_precompiled(llvm_headers sheaf_passes)
target_compile_definitions(sheaf_passes PRIVATE SHEAF_VERSION="${PROJECT_VERSION}")
target_link_options(sheaf_passes PRIVATE LINKER:-z,defs)
set_target_properties(sheaf_passes PROPERTIES
  PREFIX "" OUTPUT_NAME passes LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/sheaf"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sheaf_passes DESTINATION lib/sheaf)
