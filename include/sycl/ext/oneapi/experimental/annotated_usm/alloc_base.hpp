// sycl_ext_oneapi_usm_malloc_properties: USM allocations that return an `annotated_ptr`.
#pragma once

#include <sycl/ext/oneapi/experimental/annotated_ptr/annotated_ptr.hpp>
#include <sycl/usm.hpp>

#define SYCL_EXT_ONEAPI_USM_MALLOC_PROPERTIES 1

namespace sycl::detail {

/// The kind is `unknown` if only the properties give it.
template <class T, class Properties>
auto allocate_annotated(std::size_t alignment, std::size_t count, const usm_place &place,
                        usm::alloc kind) {
  namespace names = ext::oneapi::experimental;
  if constexpr (Properties::template has_property<names::usm_kind_key>()) {
    constexpr usm::alloc promised = Properties::template get_property<names::usm_kind_key>().value;
    if (kind != promised && kind != usm::alloc::unknown)
      throw_error(errc::invalid, "the kind of USM contradicts the property usm_kind");
    kind = promised;
  }
  if (kind == usm::alloc::unknown)
    throw_error(errc::invalid, "an annotated allocation needs a kind of USM");
  if constexpr (Properties::template has_property<names::alignment_key>()) {
    constexpr std::size_t promised =
        Properties::template get_property<names::alignment_key>().value;
    static_assert((promised & (promised - 1)) == 0, "an alignment must be a power of two");
    // Any other alignment is left to be refused.
    if ((alignment & (alignment - 1)) == 0 && alignment < promised) alignment = promised;
  }
  return names::annotated_ptr<T, Properties>(usm_allocate<T>(alignment, count, place, kind));
}

template <class List, class... More>
using if_annotations = std::enable_if_t<is_property_list_v<List>, merged<List, More...>>;

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// `T` is void for an allocation that counts bytes. `implied` is what the function's name says.
#define SHEAF_UNPACK(...) __VA_ARGS__
#define SHEAF_ANNOTATED_USM(suffix, parameters, place, kind, implied)                              \
  template <class T = void, class Given = empty_properties_t,                                      \
            class All = sycl::detail::if_annotations<Given, implied>>                              \
  annotated_ptr<T, All> malloc##suffix(std::size_t count, SHEAF_UNPACK parameters,                 \
                                       const Given & = {}) {                                       \
    return sycl::detail::allocate_annotated<T, All>(0, count, {SHEAF_UNPACK place}, kind);         \
  }                                                                                                \
  template <class T = void, class Given = empty_properties_t,                                      \
            class All = sycl::detail::if_annotations<Given, implied>>                              \
  annotated_ptr<T, All> aligned_alloc##suffix(std::size_t boundary, std::size_t count,             \
                                              SHEAF_UNPACK parameters, const Given & = {}) {       \
    return sycl::detail::allocate_annotated<T, All>(boundary, count, {SHEAF_UNPACK place}, kind);  \
  }
#define SHEAF_ANNOTATED_KIND(kind, parameters, place)                                              \
  SHEAF_ANNOTATED_USM(_##kind##_annotated, parameters, place, usm::alloc::kind,                    \
                      usm_kind_key::value_t<usm::alloc::kind>)

// NOLINTBEGIN(bugprone-macro-parentheses)
SHEAF_ANNOTATED_KIND(device, (const queue &owner), (owner))
SHEAF_ANNOTATED_KIND(device, (const device &where, const context &within), (where, within))
SHEAF_ANNOTATED_KIND(shared, (const queue &owner), (owner))
SHEAF_ANNOTATED_KIND(shared, (const device &where, const context &within), (where, within))
SHEAF_ANNOTATED_KIND(host, (const queue &owner), (owner))
SHEAF_ANNOTATED_KIND(host, (const context &within), (within))
SHEAF_ANNOTATED_USM(_annotated, (const queue &owner, usm::alloc kind), (owner), kind,
                    empty_properties_t)
SHEAF_ANNOTATED_USM(_annotated, (const device &where, const context &within, usm::alloc kind),
                    (where, within), kind, empty_properties_t)
SHEAF_ANNOTATED_USM(_annotated, (const queue &owner), (owner), usm::alloc::unknown,
                    empty_properties_t)
SHEAF_ANNOTATED_USM(_annotated, (const device &where, const context &within), (where, within),
                    usm::alloc::unknown, empty_properties_t)
// NOLINTEND(bugprone-macro-parentheses)

#undef SHEAF_ANNOTATED_KIND
#undef SHEAF_ANNOTATED_USM
#undef SHEAF_UNPACK

/// `owner` is a queue or a context.
template <class T, class Properties, class Owner>
void free(const annotated_ptr<T, Properties> &allocation, const Owner &owner) {
  sycl::free(const_cast<std::remove_cv_t<T> *>(allocation.get()), owner);
}

} // namespace sycl::ext::oneapi::experimental
