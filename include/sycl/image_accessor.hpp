// Accessors to SYCL 2020's images, from command groups and from the host.
#pragma once

#include <sycl/detail/texel_view.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode,
          image_target AccessTarget = image_target::device>
class unsampled_image_accessor
    : public detail::image_accessor_interface<DataT, Dimensions, AccessMode, false> {
  using base = typename unsampled_image_accessor::image_accessor_interface;

public:
  template <class AllocatorT>
  unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &image, handler &group,
                           const property_list &properties = {})
      : base(image, properties) {
    this->open(group, AccessTarget);
  }
  template <class T, detail::if_colour_converts<T, DataT, AccessMode> = 0>
  unsampled_image_accessor(
      const unsampled_image_accessor<T, Dimensions, AccessMode, AccessTarget> &other) noexcept
      : base(other) {}

  unsampled_image_accessor(const unsampled_image_accessor &other) noexcept : base(other) {
    this->bind_copy();
  }
  unsampled_image_accessor &operator=(const unsampled_image_accessor &) = default;
};

template <class DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>>
class host_unsampled_image_accessor
    : public detail::image_accessor_interface<DataT, Dimensions, AccessMode, false> {
  using base = typename host_unsampled_image_accessor::image_accessor_interface;
  template <class, int, access_mode> friend class host_unsampled_image_accessor;

public:
  template <class AllocatorT>
  host_unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT> &image,
                                const property_list &properties = {})
      : base(image, properties), m_lease(this->open_on_host()) {}
  template <class T, detail::if_colour_converts<T, DataT, AccessMode> = 0>
  host_unsampled_image_accessor(
      const host_unsampled_image_accessor<T, Dimensions, AccessMode> &other) noexcept
      : base(other), m_lease(other.m_lease) {}

private:
  std::shared_ptr<void> m_lease;
};

template <class DataT, int Dimensions, image_target AccessTarget = image_target::device>
class sampled_image_accessor
    : public detail::image_accessor_interface<DataT, Dimensions, access_mode::read, true> {
  using base = typename sampled_image_accessor::image_accessor_interface;

public:
  template <class AllocatorT>
  sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &image, handler &group,
                         const property_list &properties = {})
      : base(image, properties) {
    this->open(group, AccessTarget);
  }
  template <class T, detail::if_colour_converts<T, DataT, access_mode::read> = 0>
  sampled_image_accessor(const sampled_image_accessor<T, Dimensions, AccessTarget> &other) noexcept
      : base(other) {}

  sampled_image_accessor(const sampled_image_accessor &other) noexcept : base(other) {
    this->bind_copy();
  }
  sampled_image_accessor &operator=(const sampled_image_accessor &) = default;
};

template <class DataT, int Dimensions>
class host_sampled_image_accessor
    : public detail::image_accessor_interface<DataT, Dimensions, access_mode::read, true> {
  using base = typename host_sampled_image_accessor::image_accessor_interface;
  template <class, int> friend class host_sampled_image_accessor;

public:
  template <class AllocatorT>
  host_sampled_image_accessor(sampled_image<Dimensions, AllocatorT> &image,
                              const property_list &properties = {})
      : base(image, properties), m_lease(this->open_on_host()) {}
  template <class T, detail::if_colour_converts<T, DataT, access_mode::read> = 0>
  host_sampled_image_accessor(const host_sampled_image_accessor<T, Dimensions> &other) noexcept
      : base(other), m_lease(other.m_lease) {}

private:
  std::shared_ptr<void> m_lease;
};

template <class T, int Dimensions, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, Dimensions, Mode, Target>>
    : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, Dimensions, Mode>>
    : std::true_type {};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, Dimensions, Mode, Target>>
    : sycl::detail::accessor_hash {};
template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, Dimensions, Mode>>
    : sycl::detail::accessor_hash {};
template <class T, int Dimensions, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, Dimensions, Target>>
    : sycl::detail::accessor_hash {};
template <class T, int Dimensions>
struct std::hash<sycl::host_sampled_image_accessor<T, Dimensions>> : sycl::detail::accessor_hash {};
