// Everything about a launch but the function, its arguments and the queue.
#pragma once

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <syclcompat/dims.hpp>

namespace syclcompat {
namespace detail {

inline sycl::nd_range<3> nd_range_of(const dim3 &groups, const dim3 &group_size) {
  // The product is taken in size_t: it may not fit a dim3.
  const sycl::range<3> count = groups, local = group_size;
  return {count * local, local};
}

template <class T> inline constexpr bool is_nd_range_v = false;
template <int Dimensions> inline constexpr bool is_nd_range_v<sycl::nd_range<Dimensions>> = true;

} // namespace detail

namespace experimental {

namespace sycl_exp = sycl::ext::oneapi::experimental;

// Each takes a property list, or the properties to make one of.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_PROPERTY_OPTION(name)                                                                \
  template <class Properties> struct name {                                                        \
    using Props = Properties;                                                                      \
    template <class... Given, std::enable_if_t<std::is_constructible_v<Props, Given...>, int> = 0> \
    name(Given... given) : props(given...) {}                                                      \
    Properties props;                                                                              \
  };                                                                                               \
  template <class... Given> name(Given... given) -> name<decltype(sycl_exp::properties{given...})>;
// NOLINTEND(bugprone-macro-parentheses)
SHEAF_PROPERTY_OPTION(kernel_properties)
SHEAF_PROPERTY_OPTION(launch_properties)
#undef SHEAF_PROPERTY_OPTION

/// Bytes of local memory, which the function gets as an added last argument of type `char *`.
struct local_mem_size {
  local_mem_size(std::size_t bytes = 0) : size(bytes) {}
  std::size_t size;
};

namespace detail {

template <template <class> class Option> sycl_exp::empty_properties_t properties_in() { return {}; }
template <template <class> class Option, class Properties, class... Rest>
Properties properties_in(const Option<Properties> &found, const Rest &...) {
  return found.props;
}
template <template <class> class Option, class Other, class... Rest>
auto properties_in(const Other &, const Rest &...rest) {
  return detail::properties_in<Option>(rest...);
}

template <template <class> class Option, class... Options>
using properties_in_t = decltype(detail::properties_in<Option>(std::declval<Options>()...));

template <class T, class... Options>
inline constexpr int count_v = (0 + ... + std::is_same_v<T, Options>);

inline std::size_t local_bytes_in(const local_mem_size &option) { return option.size; }
template <class Other> std::size_t local_bytes_in(const Other &) { return 0; }

} // namespace detail

/// Takes a `range`, an `nd_range`, a global and a local `range`, a `dim3` of work-items, or a
/// `dim3` of groups and one of their size. Then come the options above, in any order.
template <class Range, class KProps, class LProps, bool LocalMem> class launch_policy {
  static_assert(syclcompat::detail::is_nd_range_v<Range> || !LocalMem,
                "local memory needs work-groups: give the launch_policy a group size");

public:
  using RangeT = Range;
  using KPropsT = KProps;
  using LPropsT = LProps;
  static constexpr bool HasLocalMem = LocalMem;

  template <class... Options>
  launch_policy(Range extent, Options... options)
      : m_range(extent), m_kernel(detail::properties_in<kernel_properties>(options...)),
        m_launch(detail::properties_in<launch_properties>(options...)),
        m_local_bytes((std::size_t{0} + ... + detail::local_bytes_in(options))) {
    constexpr int known = (detail::count_v<kernel_properties<KProps>, Options...> > 0) +
                          (detail::count_v<launch_properties<LProps>, Options...> > 0) +
                          (detail::count_v<local_mem_size, Options...> > 0);
    static_assert(known == sizeof...(Options), "after its range, a launch_policy takes at most one "
                                               "each of kernel_properties, launch_properties and "
                                               "local_mem_size");
  }
  template <int Dimensions, class... Options>
  launch_policy(sycl::range<Dimensions> global, sycl::range<Dimensions> local, Options... options)
      : launch_policy(Range(global, local), options...) {}
  template <class... Options>
  launch_policy(dim3 items, Options... options)
      : launch_policy(Range(items.z, items.y, items.x), options...) {}
  template <class... Options>
  launch_policy(dim3 groups, dim3 group_size, Options... options)
      : launch_policy(syclcompat::detail::nd_range_of(groups, group_size), options...) {}

  Range get_range() const { return m_range; }
  KProps get_kernel_properties() const { return m_kernel; }
  LProps get_launch_properties() const { return m_launch; }
  std::size_t get_local_mem_size() const { return m_local_bytes; }

private:
  Range m_range;
  KProps m_kernel;
  LProps m_launch;
  std::size_t m_local_bytes;
};

#define SHEAF_POLICY(Range)                                                                        \
  launch_policy<Range, detail::properties_in_t<kernel_properties, Options...>,                     \
                detail::properties_in_t<launch_properties, Options...>,                            \
                (detail::count_v<local_mem_size, Options...> > 0)>
template <int D, class... Options>
launch_policy(sycl::range<D>, Options...)->SHEAF_POLICY(sycl::range<D>);
template <int D, class... Options>
launch_policy(sycl::nd_range<D>, Options...)->SHEAF_POLICY(sycl::nd_range<D>);
template <int D, class... Options>
launch_policy(sycl::range<D>, sycl::range<D>, Options...)->SHEAF_POLICY(sycl::nd_range<D>);
template <class... Options> launch_policy(dim3, Options...)->SHEAF_POLICY(sycl::range<3>);
template <class... Options> launch_policy(dim3, dim3, Options...)->SHEAF_POLICY(sycl::nd_range<3>);
#undef SHEAF_POLICY

} // namespace experimental
} // namespace syclcompat
