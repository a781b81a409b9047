// Accessors' subscripts under -fsanitize=sycl, which tell the checker each index and its range.
#pragma once

#include <sheaf/abi/check.hpp>
#include <sycl/access.hpp>
#include <sycl/id.hpp>

namespace sycl::detail {

template <class Value, int Rank, class Elements, access::address_space Space, int Given = 0>
struct checked_subscript {
  Value *first;
  range<Rank> whole, window;
  id<Rank> index;

  decltype(auto) element() const {
    using sheaf::abi::checked_array;
    constexpr checked_array kind = Space == access::address_space::local_space
                                       ? checked_array::local_accessor
                                       : checked_array::accessor;
    void *place = const_cast<std::remove_cv_t<Value> *>(first + linear_index(index, whole));
    // No loop, since the compiler must see these calls lead straight to the access.
    place = __sheaf_check_index(place, kind, 0, index[0], window[0]);
    if constexpr (Rank > 1) place = __sheaf_check_index(place, kind, 1, index[1], window[1]);
    if constexpr (Rank > 2) place = __sheaf_check_index(place, kind, 2, index[2], window[2]);
    return Elements::at(static_cast<Value *>(place));
  }

  decltype(auto) operator[](std::size_t next) const {
    checked_subscript<Value, Rank, Elements, Space, Given + 1> longer{first, whole, window, index};
    longer.index[Given] = next;
    if constexpr (Given + 1 == Rank)
      return longer.element();
    else
      return decltype(longer)(longer);
  }
};

} // namespace sycl::detail
