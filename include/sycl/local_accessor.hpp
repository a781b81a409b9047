#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sheaf/abi/kernel.hpp>
#include <sycl/detail/accessor_interface.hpp>

namespace sycl {
namespace detail {

/// Every block has at least this, which wide loads need.
inline constexpr std::size_t local_block_alignment = 16;

/// A block at a fixed offset in the work-group's local memory.
template <class Element, int Rank> class local_view {
public:
  using value = Element;
  static constexpr auto space = access::address_space::local_space;

  local_view() = default;
  local_view(const local_view &other) noexcept
      : m_offset_bytes(other.m_offset_bytes), m_extent(other.m_extent),
        m_identity(other.m_identity) {
    if (!sheaf::on_device() && m_identity != 0) note_copied_local_accessor();
  }
  local_view &operator=(const local_view &) = default;

  template <class Property> bool has_property() const noexcept { return false; }
  template <class Property> Property get_property() const {
    return property_list().get_property<Property>();
  }

  local_view(range<Rank> extent, handler &group)
      : m_extent(extent), m_identity(new_accessor_identity()) {
    static_assert(alignof(Element) <= sheaf::abi::local_memory_alignment,
                  "local memory cannot be aligned as strictly as this type asks");
    std::size_t bytes = sizeof(Element);
    for (int d = 0; d < Rank; ++d)
      if (__builtin_mul_overflow(bytes, extent[d], &bytes)) bytes = ~std::size_t{0};
    constexpr std::size_t alignment =
        alignof(Element) > local_block_alignment ? alignof(Element) : local_block_alignment;
    m_offset_bytes = reserve_local_memory(group, bytes, alignment);
  }

protected:
  friend accessor_access;

  Element *first() const noexcept {
    if (!sheaf::on_device()) return nullptr;
    // The mask changes nothing, but shows a GPU's compiler that it may read neighbours at once.
    return reinterpret_cast<Element *>(static_cast<char *>(__sheaf_local_memory()) +
                                       (m_offset_bytes & -local_block_alignment));
  }
  range<Rank> whole() const noexcept { return m_extent; }
  range<Rank> window() const noexcept { return m_extent; }
  accessor_identity identity() const noexcept { return m_identity; }

private:
  std::size_t m_offset_bytes = 0;
  range<Rank> m_extent;
  accessor_identity m_identity = 0;
};

/// Both spellings of a local accessor.
template <class T, int Dimensions, access_mode Mode>
class local_accessor_base
    : public accessor_interface<local_view<std::remove_const_t<T>, at_least_1d(Dimensions)>, T,
                                Dimensions, Mode> {
  using base = typename local_accessor_base::accessor_interface;
  using view = local_view<std::remove_const_t<T>, at_least_1d(Dimensions)>;

public:
  template <access::decorated Form> using accessor_ptr = local_ptr<T, Form>;

  local_accessor_base() = default;
  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  local_accessor_base(handler &group, const property_list & = {}) : base(range<1>(1), group) {}
  template <int D = Dimensions, std::enable_if_t<D != 0, int> = 0>
  local_accessor_base(range<at_least_1d(Dimensions)> extent, handler &group,
                      const property_list & = {})
      : base(extent, group) {}

  local_ptr<T> get_pointer() const noexcept { return this->first(); }
  template <access::decorated Form> accessor_ptr<Form> get_multi_ptr() const noexcept {
    return accessor_ptr<Form>(this->first());
  }

protected:
  void take_view(const view &other) { static_cast<view &>(*this) = other; }
};

} // namespace detail

template <class DataT, int Dimensions = 1>
class local_accessor
    : public detail::local_accessor_base<DataT, Dimensions, access_mode::read_write> {
  using base = typename local_accessor::local_accessor_base;

public:
  using base::base;
  local_accessor() = default;

  template <class T,
            std::enable_if_t<std::is_same_v<const T, DataT> && !std::is_const_v<T>, int> = 0>
  local_accessor(const local_accessor<T, Dimensions> &other) {
    this->take_view(other);
  }

  const local_accessor &operator=(const typename base::assigned_value &value) const {
    *this->first() = value;
    return *this;
  }

  void swap(local_accessor &other) noexcept { std::swap(*this, other); }
};

} // namespace sycl

template <class T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>> : sycl::detail::accessor_hash {};
