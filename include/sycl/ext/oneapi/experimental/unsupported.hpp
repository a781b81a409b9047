// The names by which programs start to use an extension that Sheaf lacks, so that the first error
// says so. Their feature macros are not defined.
#pragma once

#if __has_attribute(unavailable)
#define SHEAF_UNSUPPORTED(what) __attribute__((unavailable("Sheaf does not support " what)))

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
template <graph_state = graph_state::modifiable> class command_graph {
public:
  template <class... Arguments>
  SHEAF_UNSUPPORTED("graphs (sycl_ext_oneapi_graph)")
  command_graph(const Arguments &...);
};
template <class... Arguments> command_graph(const Arguments &...) -> command_graph<>;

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
