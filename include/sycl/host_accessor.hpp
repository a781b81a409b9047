#pragma once

#include <sycl/detail/buffer_view.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode>
class host_accessor : public detail::host_accessor_base<DataT, Dimensions, AccessMode>,
                      detail::notes_passing {
  using base = detail::host_accessor_base<DataT, Dimensions, AccessMode>;
  using element = detail::accessed_value<DataT, AccessMode>;
  static constexpr int rank = detail::at_least_1d(Dimensions);
  using view = detail::buffer_view<rank>;
  using source = detail::accessible_buffer<element, rank>;
  using tag = detail::tag_of_mode<AccessMode>;
  template <class, int, access_mode> friend class host_accessor;
  static_assert(AccessMode == access_mode::read || !std::is_const_v<DataT>,
                "an accessor to const elements must have access_mode::read");

public:
  host_accessor() = default;

  template <class T, class AllocatorT, detail::if_accessible<T, element> = 0>
  host_accessor(buffer<T, rank, AllocatorT> &data, const property_list &properties = {})
      : m_impl(this->open_on_host(form, data, properties)) {}
  host_accessor(source data, range<rank> window, const property_list &properties = {})
      : m_impl(this->open_on_host(form, data.handle, properties, &window)) {}
  host_accessor(source data, range<rank> window, id<rank> offset,
                const property_list &properties = {})
      : m_impl(this->open_on_host(form, data.handle, properties, &window, &offset)) {}
  host_accessor(source data, tag, const property_list &properties = {})
      : m_impl(this->open_on_host(form, data.handle, properties)) {}
  host_accessor(source data, range<rank> window, tag, const property_list &properties = {})
      : m_impl(this->open_on_host(form, data.handle, properties, &window)) {}
  host_accessor(source data, range<rank> window, id<rank> offset, tag,
                const property_list &properties = {})
      : m_impl(this->open_on_host(form, data.handle, properties, &window, &offset)) {}

  template <class T, access_mode Mode,
            std::enable_if_t<detail::access_converts<T, Mode, DataT, AccessMode>, int> = 0>
  host_accessor(const host_accessor<T, Dimensions, Mode> &other)
      : detail::notes_passing(other), m_impl(other.m_impl) {
    static_cast<view &>(*this) = other;
  }

  SHEAF_SCALAR_ASSIGNMENTS(host_accessor)

  void swap(host_accessor &other) noexcept {
    std::swap(static_cast<view &>(*this), static_cast<view &>(other));
    m_impl.swap(other.m_impl);
    detail::note_passed_host_accessor();
  }

  /// The buffer's first element, whatever the accessor's offset.
  element *get_pointer() const noexcept {
    return static_cast<element *>(this->first()) - this->elements_before();
  }

  template <class Other> bool ext_oneapi_owner_before(const Other &other) const noexcept {
    return detail::is_owned_before(*this, other);
  }

private:
  friend detail::impl_access;
  static constexpr detail::accessor_form form{sizeof(DataT), AccessMode, Dimensions == 0, true};

  /// The host may use the buffer until the last copy of this is gone.
  std::shared_ptr<void> m_impl;
};

template <class T, int D, class A, class P = detail::braced, class Q = detail::braced,
          class R = detail::braced, class S = detail::braced>
host_accessor(buffer<T, D, A>, const P & = {}, const Q & = {}, const R & = {}, const S & = {})
    -> host_accessor<T, D, detail::deduced_access<T, P, Q, R, S>::mode>;

template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, Dimensions, Mode>> : std::true_type {};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>> : sycl::detail::accessor_hash {};
