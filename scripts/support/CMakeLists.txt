add_library(sheaf_tidy_scope MODULE EXCLUDE_FROM_ALL tidy_scope.cpp)
target_link_libraries(sheaf_tidy_scope PRIVATE sheaf_llvm)
set_target_properties(sheaf_tidy_scope PROPERTIES
  PREFIX "" OUTPUT_NAME tidy_scope LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
