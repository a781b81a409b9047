// sycl_ext_oneapi_reduction_properties. Every reduction of Sheaf's is deterministic anyway.
#pragma once

#include <sycl/reduction.hpp>

#define SYCL_EXT_ONEAPI_REDUCTION_PROPERTIES 1

namespace sycl {
namespace ext::oneapi::experimental {
SHEAF_FLAG_PROPERTY(deterministic)
SHEAF_FLAG_PROPERTY(initialize_to_identity)
} // namespace ext::oneapi::experimental

namespace detail {

template <class... Values> property_list reduction_options(property_set<Values...> given) {
  if (given.template has_property<ext::oneapi::experimental::initialize_to_identity_key>())
    return property::reduction::initialize_to_identity();
  return {};
}

} // namespace detail

template <class Variable, class Op, class... Values>
auto reduction(Variable variable, Op combiner, detail::property_set<Values...> given) {
  return sycl::reduction(variable, combiner, detail::reduction_options(given));
}
/// `second` is an identity or a handler.
template <class Variable, class Second, class Op, class... Values>
auto reduction(Variable variable, Second &&second, Op combiner,
               detail::property_set<Values...> given) {
  return sycl::reduction(variable, second, combiner, detail::reduction_options(given));
}
template <class Buffer, class Op, class... Values>
auto reduction(Buffer variable, handler &group, const typename Buffer::value_type &identity,
               Op combiner, detail::property_set<Values...> given) {
  return sycl::reduction(variable, group, identity, combiner, detail::reduction_options(given));
}

} // namespace sycl
