// How properties reach a kernel. A property may have either or both of these members:
//   static void sheaf_declare()                 carries the attribute that it stands for
//   void sheaf_prepare(handler &, nd_range<D>)  runs when an nd_range kernel is submitted
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>

namespace sycl::detail {

using ext::oneapi::experimental::is_property_list_v;
using ext::oneapi::experimental::properties_tag;
template <class... Values>
using property_set = ext::oneapi::experimental::properties<property_values<Values...>>;

// In each pair, the overload that takes `int` wins where it applies.
template <class Kernel>
auto properties_of(const Kernel &kernel, int) -> decltype(kernel.get(properties_tag())) {
  return kernel.get(properties_tag());
}
template <class Kernel> property_set<> properties_of(const Kernel &, long) { return {}; }

template <class Value> auto declare_property(int) -> decltype(Value::sheaf_declare()) {
  Value::sheaf_declare();
}
template <class Value> void declare_property(long) {}

template <class Value, class Handler, class Extent>
auto prepare_property(const Value &value, Handler &group, const Extent &extent, int)
    -> decltype(value.sheaf_prepare(group, extent)) {
  value.sheaf_prepare(group, extent);
}
template <class Value, class Handler, class Extent>
void prepare_property(const Value &, Handler &, const Extent &, long) {}

template <class... Values> void declare_each(const property_set<Values...> *) {
  (detail::declare_property<Values>(0), ...);
}
/// For a `get` that has nothing to do with properties.
inline void declare_each(const void *) {}

/// Called in a kernel. It does nothing but lead the compiler to the attributes.
template <class Kernel> void declare_properties() {
  using list = std::decay_t<decltype(detail::properties_of(std::declval<const Kernel &>(), 0))>;
  detail::declare_each(static_cast<const list *>(nullptr));
}

template <class... Values, class Handler, class Extent>
void prepare_properties([[maybe_unused]] const property_set<Values...> &list,
                        [[maybe_unused]] Handler &group, [[maybe_unused]] const Extent &extent) {
  (detail::prepare_property(list.template get_property<typename Values::key_t>(), group, extent, 0),
   ...);
}

template <class Other, class Handler, class Extent>
void prepare_properties(const Other &, Handler &, const Extent &) {}

/// A kernel with the properties that were given beside it, and its own.
template <class Properties, class Kernel> struct kernel_with_properties {
  Kernel kernel;
  Properties given;

  const Properties &get(properties_tag) const { return given; }
  template <class... Arguments>
  auto operator()(Arguments &&...arguments) const
      -> decltype(kernel(std::forward<Arguments>(arguments)...)) {
    declare_properties<Kernel>();
    return kernel(std::forward<Arguments>(arguments)...);
  }
};

template <class Properties, class Kernel>
kernel_with_properties<Properties, Kernel> with_properties(const Properties &given,
                                                           const Kernel &kernel) {
  return {kernel, given};
}

// In what follows the kernel is the last argument, and reductions come before it.

template <class Handler, class Extent, class First, class... Rest>
void prepare_kernel(Handler &group, const Extent &extent, const First &first, const Rest &...rest) {
  if constexpr (sizeof...(Rest) == 0)
    detail::prepare_properties(detail::properties_of(first, 0), group, extent);
  else
    detail::prepare_kernel(group, extent, rest...);
}
template <class Handler, class Extent, class Properties, class Kernel>
void prepare_kernel(Handler &group, const Extent &extent,
                    const kernel_with_properties<Properties, Kernel> &both) {
  detail::prepare_properties(both.given, group, extent);
  detail::prepare_kernel(group, extent, both.kernel);
}

/// Calls `submit` with the arguments, once the kernel has the properties.
template <class Submit, class Properties, class First, class... Rest>
void attach_properties(Submit submit, const Properties &given, First &first, Rest &...rest) {
  if constexpr (sizeof...(Rest) == 0)
    submit(detail::with_properties(given, first));
  else
    detail::attach_properties([&](auto &&...later) { submit(first, later...); }, given, rest...);
}

} // namespace sycl::detail
