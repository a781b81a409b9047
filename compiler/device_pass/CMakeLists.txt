add_library(sheaf_device_pass STATIC
  closures.cpp compile.cpp counterparts.cpp lazy_code.cpp macros.cpp modules.cpp nested.cpp
  preprocess.cpp ptx_dialect.cpp)
target_link_libraries(sheaf_device_pass PUBLIC sheaf_llvm)
sheaf_use_precompiled(clang_headers sheaf_device_pass)
