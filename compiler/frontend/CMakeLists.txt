add_library(sheaf_frontend MODULE
  attributes.cpp captures.cpp constants.cpp kernel_errors.cpp missing_headers.cpp plugin.cpp)
# Clang's own symbols come from the process that loads the plugin.
target_link_libraries(sheaf_frontend PRIVATE sheaf_device_pass)
set_target_properties(sheaf_frontend PROPERTIES
  PREFIX "" OUTPUT_NAME frontend LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/sheaf"
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sheaf_frontend DESTINATION lib/sheaf)
sheaf_use_precompiled(clang_headers sheaf_frontend)
