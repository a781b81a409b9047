// SYCL 2020's images. A range is {width, height, depth}, unlike a buffer's.
#pragma once

#include <sycl/image_accessor.hpp>

namespace sycl {

template <int Dimensions, class AllocatorT>
class unsampled_image : public detail::image_object<Dimensions, AllocatorT> {
  using base = detail::image_object<Dimensions, AllocatorT>;
  using pitch = detail::image_pitch<Dimensions>;
  using source = detail::image_source<void>;

public:
  unsampled_image(image_format format, const range<Dimensions> &size,
                  const property_list &properties = {})
      : base(source(nullptr), format, nullptr, size, nullptr, AllocatorT(), properties) {}
  unsampled_image(image_format format, const range<Dimensions> &size, AllocatorT allocator,
                  const property_list &properties = {})
      : base(source(nullptr), format, nullptr, size, nullptr, allocator, properties) {}
  unsampled_image(image_format format, const range<Dimensions> &size, const pitch &pitch_bytes,
                  const property_list &properties = {})
      : base(source(nullptr), format, nullptr, size, &pitch_bytes, AllocatorT(), properties) {}
  unsampled_image(image_format format, const range<Dimensions> &size, const pitch &pitch_bytes,
                  AllocatorT allocator, const property_list &properties = {})
      : base(source(nullptr), format, nullptr, size, &pitch_bytes, allocator, properties) {}

  unsampled_image(source data, image_format format, const range<Dimensions> &size,
                  const property_list &properties = {})
      : base(data, format, nullptr, size, nullptr, AllocatorT(), properties) {}
  unsampled_image(source data, image_format format, const range<Dimensions> &size,
                  AllocatorT allocator, const property_list &properties = {})
      : base(data, format, nullptr, size, nullptr, allocator, properties) {}
  unsampled_image(source data, image_format format, const range<Dimensions> &size,
                  const pitch &pitch_bytes, const property_list &properties = {})
      : base(data, format, nullptr, size, &pitch_bytes, AllocatorT(), properties) {}
  unsampled_image(source data, image_format format, const range<Dimensions> &size,
                  const pitch &pitch_bytes, AllocatorT allocator,
                  const property_list &properties = {})
      : base(data, format, nullptr, size, &pitch_bytes, allocator, properties) {}

  template <class DataT, access_mode Mode = detail::default_mode<DataT>,
            image_target Target = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Target>
  get_access(handler &group, const property_list &properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT, access_mode Mode = detail::default_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode>
  get_host_access(const property_list &properties = {}) {
    return {*this, properties};
  }

  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    detail::set_final_data(*this->m_impl, detail::erase_final_data<void>(destination));
  }
  void set_write_back(bool enabled = true) { detail::set_write_back(*this->m_impl, enabled); }
};

template <int Dimensions, class AllocatorT>
class sampled_image : public detail::image_object<Dimensions, AllocatorT> {
  using base = detail::image_object<Dimensions, AllocatorT>;
  using pitch = detail::image_pitch<Dimensions>;
  using source = detail::image_source<const void>;

public:
  sampled_image(source data, image_format format, image_sampler sampler,
                const range<Dimensions> &size, const property_list &properties = {})
      : base(data, format, &sampler, size, nullptr, AllocatorT(), properties) {}
  sampled_image(source data, image_format format, image_sampler sampler,
                const range<Dimensions> &size, AllocatorT allocator,
                const property_list &properties = {})
      : base(data, format, &sampler, size, nullptr, allocator, properties) {}
  sampled_image(source data, image_format format, image_sampler sampler,
                const range<Dimensions> &size, const pitch &pitch_bytes,
                const property_list &properties = {})
      : base(data, format, &sampler, size, &pitch_bytes, AllocatorT(), properties) {}
  sampled_image(source data, image_format format, image_sampler sampler,
                const range<Dimensions> &size, const pitch &pitch_bytes, AllocatorT allocator,
                const property_list &properties = {})
      : base(data, format, &sampler, size, &pitch_bytes, allocator, properties) {}

  template <class DataT, image_target Target = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Target>
  get_access(handler &group, const property_list &properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT>
  host_sampled_image_accessor<DataT, Dimensions>
  get_host_access(const property_list &properties = {}) {
    return {*this, properties};
  }
};

#define SHEAF_IMAGE_PROPERTY(name)                                                                 \
  template <int Dimensions, class AllocatorT>                                                      \
  struct is_property_of<property::name, unsampled_image<Dimensions, AllocatorT>>                   \
      : std::true_type {};                                                                         \
  template <int Dimensions, class AllocatorT>                                                      \
  struct is_property_of<property::name, sampled_image<Dimensions, AllocatorT>> : std::true_type {  \
  };
SHEAF_IMAGE_PROPERTY(image::use_host_ptr)
SHEAF_IMAGE_PROPERTY(image::use_mutex)
SHEAF_IMAGE_PROPERTY(image::context_bound)
#undef SHEAF_IMAGE_PROPERTY

} // namespace sycl

template <int Dimensions, class AllocatorT>
struct std::hash<sycl::unsampled_image<Dimensions, AllocatorT>>
    : sycl::detail::handle_hash<sycl::detail::memory_object<Dimensions>> {};
template <int Dimensions, class AllocatorT>
struct std::hash<sycl::sampled_image<Dimensions, AllocatorT>>
    : sycl::detail::handle_hash<sycl::detail::memory_object<Dimensions>> {};
