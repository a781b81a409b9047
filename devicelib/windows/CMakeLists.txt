# What Windows programs need of C, and MinGW-w64 lacks or gets wrong. A file is linked if it is used.
add_library(sheaf-c STATIC fma.cpp half.cpp inexact_math.cpp missing_math.cpp printing.cpp)
target_compile_options(sheaf-c PRIVATE -fno-builtin -fno-math-errno -ffp-contract=off)
set_target_properties(sheaf-c PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${SHEAF_OUTPUT}/lib")
