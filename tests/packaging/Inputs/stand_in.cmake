project(Sheaf LANGUAGES CXX)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR CMAKE_CXX_FLAGS MATCHES OF_THE_PROJECT)
  message(FATAL_ERROR "The project's compiler or flags have reached Sheaf's build")
endif()

add_custom_target(sheaf++ "${CMAKE_COMMAND}" -E create_symlink "${PROJECT_SOURCE_DIR}/built/bin" bin)
add_custom_target(sheaf-math)
add_custom_target(sycl-ls)
