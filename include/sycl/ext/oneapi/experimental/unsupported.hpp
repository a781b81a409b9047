// The names by which programs start to use an extension that Sheaf lacks, so that the first error
// says so. Their feature macros are not defined.
#pragma once

#if __has_attribute(unavailable)
#define SHEAF_UNSUPPORTED(what) __attribute__((unavailable("Sheaf does not support " what)))

namespace sycl::ext::oneapi::experimental {

#define SHEAF_ARCHITECTURE_TEST(name)                                                              \
  template <auto..., class Function>                                                               \
  SHEAF_UNSUPPORTED(                                                                               \
      "tests of the architecture in kernels: ask device::ext_oneapi_architecture_is")              \
  void name(Function);
SHEAF_ARCHITECTURE_TEST(if_architecture_is)
SHEAF_ARCHITECTURE_TEST(if_architecture_is_lt)
SHEAF_ARCHITECTURE_TEST(if_architecture_is_le)
SHEAF_ARCHITECTURE_TEST(if_architecture_is_gt)
SHEAF_ARCHITECTURE_TEST(if_architecture_is_ge)
SHEAF_ARCHITECTURE_TEST(if_architecture_is_between)
#undef SHEAF_ARCHITECTURE_TEST

} // namespace sycl::ext::oneapi::experimental

#undef SHEAF_UNSUPPORTED
#endif
