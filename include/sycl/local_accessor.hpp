#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sheaf/abi/kernel.hpp>
#include <sycl/detail/accessor_interface.hpp>

namespace sycl {
namespace detail {

/// Every block has at least this, which wide loads need.
inline constexpr std::size_t local_block_alignment = 16;

template <class T> struct checked_alignment {
  static constexpr std::size_t value = alignof(T);
  static_assert(value <= sheaf::abi::local_memory_alignment,
                "local memory cannot be aligned as strictly as this type asks");
};

/// A block at a fixed offset in the work-group's local memory.
template <int Rank> class local_view : public accessor_extent<Rank> {
public:
  static constexpr auto space = access::address_space::local_space;

  template <class Property> bool has_property() const noexcept { return false; }
  template <class Property> Property get_property() const { return accessor_property<Property>(0); }

protected:
  void reserve(const range<Rank> &extent, handler &group, std::size_t element_bytes,
               std::size_t alignment) {
    this->m_window = extent;
    this->m_identity = new_accessor_identity();
    std::size_t bytes = element_bytes;
    for (int d = 0; d < Rank; ++d)
      if (__builtin_mul_overflow(bytes, extent[d], &bytes)) bytes = ~std::size_t{0};
    m_offset_bytes = reserve_local_memory(
        group, bytes, alignment > local_block_alignment ? alignment : local_block_alignment);
  }

  void note_copy() const noexcept {
    if (!sheaf::on_device() && this->m_identity != 0) note_copied_local_accessor();
  }

  void *first() const noexcept {
    if (!sheaf::on_device()) return nullptr;
    // The mask changes nothing, but shows a GPU's compiler that it may read neighbours at once.
    return static_cast<char *>(__sheaf_local_memory()) + (m_offset_bytes & -local_block_alignment);
  }
  const range<Rank> &whole() const noexcept { return this->m_window; }

private:
  std::size_t m_offset_bytes = 0;
};

/// Both spellings of a local accessor.
template <class T, int Dimensions, access_mode Mode>
class local_accessor_base
    : public accessor_interface<local_view<at_least_1d(Dimensions)>, T, Dimensions, Mode> {
  using base = typename local_accessor_base::accessor_interface;

public:
  template <access::decorated Form> using accessor_ptr = local_ptr<T, Form>;

  local_accessor_base() = default;
  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  local_accessor_base(handler &group, const property_list & = {}) {
    this->reserve(1, group, sizeof(T), checked_alignment<T>::value);
  }
  template <int D = Dimensions, std::enable_if_t<D != 0, int> = 0>
  local_accessor_base(range<at_least_1d(Dimensions)> extent, handler &group,
                      const property_list & = {}) {
    this->reserve(extent, group, sizeof(T), checked_alignment<T>::value);
  }

  local_accessor_base(const local_accessor_base &other) noexcept : base(other) {
    this->note_copy();
  }
  local_accessor_base &operator=(const local_accessor_base &) = default;

  local_ptr<T> get_pointer() const noexcept { return static_cast<T *>(this->first()); }
  template <access::decorated Form> accessor_ptr<Form> get_multi_ptr() const noexcept {
    return accessor_ptr<Form>(static_cast<T *>(this->first()));
  }
};

} // namespace detail

template <class DataT, int Dimensions = 1>
class local_accessor
    : public detail::local_accessor_base<DataT, Dimensions, access_mode::read_write> {
  using base = typename local_accessor::local_accessor_base;
  using view = detail::local_view<detail::at_least_1d(Dimensions)>;

public:
  using base::base;
  local_accessor() = default;

  template <class T,
            std::enable_if_t<std::is_same_v<const T, DataT> && !std::is_const_v<T>, int> = 0>
  local_accessor(const local_accessor<T, Dimensions> &other) {
    static_cast<view &>(*this) = other;
  }

  SHEAF_SCALAR_ASSIGNMENTS(local_accessor)

  void swap(local_accessor &other) noexcept {
    std::swap(static_cast<view &>(*this), static_cast<view &>(other));
  }
};

} // namespace sycl

template <class T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>> : sycl::detail::accessor_hash {};
