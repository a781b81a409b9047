#pragma once

#include <sycl/detail/buffer_view.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode>
class host_accessor : public detail::accessor_interface<detail::buffer_view_of<DataT, Dimensions>,
                                                        detail::accessed_value<DataT, AccessMode>,
                                                        Dimensions, AccessMode> {
  using base = typename host_accessor::accessor_interface;
  using view = detail::buffer_view_of<DataT, Dimensions>;
  static constexpr int rank = detail::at_least_1d(Dimensions);
  using source = detail::accessible_buffer<DataT, rank, AccessMode>;
  template <class Tag> using if_tag = detail::if_tag_for<Tag, AccessMode>;
  template <class, int, access_mode> friend class host_accessor;

public:
  host_accessor() = default;

  template <class T, class AllocatorT>
  host_accessor(buffer<T, rank, AllocatorT> &data, const property_list &properties = {})
      : host_accessor(data, detail::default_window<Dimensions>(data.get_range()), properties) {}
  host_accessor(source data, range<rank> window, const property_list &properties = {})
      : host_accessor(data, window, id<rank>(), properties) {}
  host_accessor(source data, range<rank> window, id<rank> offset,
                const property_list &properties = {}) {
    this->describe(data, window, offset, properties, detail::access_from_host);
    m_lease = detail::acquire_on_host(this->access_request());
    this->point_at(m_lease.get());
  }

  template <class Tag, if_tag<Tag> = 0>
  host_accessor(source data, Tag, const property_list &properties = {})
      : host_accessor(data, detail::default_window<Dimensions>(data.whole), properties) {}
  template <class Tag, if_tag<Tag> = 0>
  host_accessor(source data, range<rank> window, Tag, const property_list &properties = {})
      : host_accessor(data, window, properties) {}
  template <class Tag, if_tag<Tag> = 0>
  host_accessor(source data, range<rank> window, id<rank> offset, Tag,
                const property_list &properties = {})
      : host_accessor(data, window, offset, properties) {}

  template <class T, access_mode Mode,
            std::enable_if_t<detail::access_converts<T, Mode, DataT, AccessMode>, int> = 0>
  host_accessor(const host_accessor<T, Dimensions, Mode> &other) : m_lease(other.m_lease) {
    static_cast<view &>(*this) = other;
  }

  const host_accessor &operator=(const typename base::assigned_value &value) const {
    *this->first() = value;
    return *this;
  }

  void swap(host_accessor &other) noexcept { std::swap(*this, other); }

  typename base::value_type *get_pointer() const noexcept { return this->buffer_start(); }

private:
  std::shared_ptr<void> m_lease;
};

// The guides that end in a property_list are for arguments in braces.
#define SHEAF_HOST_ACCESSOR_GUIDE(...)                                                             \
  ->host_accessor<T, D, detail::deduced_access<T, __VA_ARGS__>::mode>
template <class T, int D, class A, class... Rest>
host_accessor(buffer<T, D, A>, Rest...) SHEAF_HOST_ACCESSOR_GUIDE(Rest...);
template <class T, int D, class A, class P>
host_accessor(buffer<T, D, A>, P, property_list) SHEAF_HOST_ACCESSOR_GUIDE(P);
template <class T, int D, class A, class P, class Q>
host_accessor(buffer<T, D, A>, P, Q, property_list) SHEAF_HOST_ACCESSOR_GUIDE(P, Q);
template <class T, int D, class A, class P, class Q, class R>
host_accessor(buffer<T, D, A>, P, Q, R, property_list) SHEAF_HOST_ACCESSOR_GUIDE(P, Q, R);
#undef SHEAF_HOST_ACCESSOR_GUIDE

template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, Dimensions, Mode>> : std::true_type {};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>> : sycl::detail::accessor_hash {};
