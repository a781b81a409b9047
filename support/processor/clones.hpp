#pragma once

/// Compiles a function for each width of vector that the architecture may have, and lets the loader
/// choose among them. That needs ELF.
#if defined(__x86_64__) && defined(__ELF__)
#define SHEAF_FOR_EACH_VECTOR_SIZE                                                                 \
  [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define SHEAF_FOR_EACH_VECTOR_SIZE
#endif
