#pragma once

#include <sycl/device.hpp>

namespace sycl {

class SHEAF_EXPORT platform : public detail::compared_by_impl<platform> {
public:
  platform() : platform(device().get_platform()) {}
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit platform(const Selector &selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept;
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;

  /// Whether all of its devices have it.
  bool has(aspect wanted) const;
  bool has_extension(const std::string &extension) const;

  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return detail::backend_info(get_devices()[0], Param());
  }

  /// The context of every queue that was not given one.
  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

  /// No back end shows a card's tiles as devices of their own.
  std::vector<device> ext_oneapi_get_composite_devices() const { return {}; }

  static std::vector<platform> get_platforms();

private:
  friend detail::impl_access;
  platform(detail::impl_access, detail::platform_impl *impl) noexcept : m_impl(impl) {}

  detail::platform_impl *m_impl;
};

namespace detail {

/// One line for each back end that has no platform, saying why.
SHEAF_EXPORT std::vector<std::string> missing_backends();
/// As sycl-ls shows it: "[cuda:gpu][cuda:0] platform, device [driver]".
SHEAF_EXPORT std::string describe(const device &subject);
SHEAF_EXPORT const char *name_of(aspect subject) noexcept;

} // namespace detail
} // namespace sycl

template <> struct std::hash<sycl::platform> : sycl::detail::handle_hash<sycl::platform> {};
