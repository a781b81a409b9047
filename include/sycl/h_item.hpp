// A work-item of a hierarchical kernel.
#pragma once

#include <sycl/item.hpp>

namespace sycl {

template <int Dimensions> class h_item {
  using place = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;
  constexpr h_item(detail::private_tag, const place &global, const place &logical,
                   const place &physical) noexcept
      : m_global(global), m_logical(logical), m_physical(physical) {}

#define SHEAF_PLACE(name, member)                                                                  \
  place get_##name() const noexcept { return member; }                                             \
  range<Dimensions> get_##name##_range() const noexcept { return member.get_range(); }             \
  std::size_t get_##name##_range(int dimension) const noexcept {                                   \
    return member.get_range()[dimension];                                                          \
  }                                                                                                \
  id<Dimensions> get_##name##_id() const noexcept { return member.get_id(); }                      \
  std::size_t get_##name##_id(int dimension) const noexcept { return member.get_id()[dimension]; }
  SHEAF_PLACE(global, m_global)
  SHEAF_PLACE(local, m_logical)
  SHEAF_PLACE(logical_local, m_logical)
  SHEAF_PLACE(physical_local, m_physical)
#undef SHEAF_PLACE

  friend bool operator==(const h_item &a, const h_item &b) noexcept {
    return a.m_global == b.m_global && a.m_logical == b.m_logical && a.m_physical == b.m_physical;
  }
  friend bool operator!=(const h_item &a, const h_item &b) noexcept { return !(a == b); }

private:
  place m_global;
  place m_logical;
  place m_physical;
};

} // namespace sycl
