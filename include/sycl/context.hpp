#pragma once

#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

namespace sycl {
namespace usm {
enum class alloc { host, device, shared, unknown };
} // namespace usm

namespace ext::oneapi::experimental {
class memory_pool;
} // namespace ext::oneapi::experimental

class SHEAF_EXPORT context : public detail::compared_by_impl<context> {
public:
  explicit context(const property_list &properties = {}) : context(device(), properties) {}
  explicit context(async_handler on_error, const property_list &properties = {})
      : context(device(), std::move(on_error), properties) {}
  explicit context(const device &only, const property_list &properties = {})
      : context(only, async_handler(), properties) {}
  explicit context(const device &only, async_handler on_error, const property_list &properties = {})
      : context(std::vector<device>{only}, std::move(on_error), properties) {}
  explicit context(const platform &whole, const property_list &properties = {})
      : context(whole.get_devices(), properties) {}
  explicit context(const platform &whole, async_handler on_error,
                   const property_list &properties = {})
      : context(whole.get_devices(), std::move(on_error), properties) {}
  explicit context(const std::vector<device> &devices, const property_list &properties = {})
      : context(devices, async_handler(), properties) {}
  explicit context(const std::vector<device> &devices, async_handler on_error,
                   const property_list &properties = {});

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;

  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return detail::backend_info(get_devices()[0], Param());
  }

  template <class Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties().get_property<Property>();
  }

  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(usm::alloc kind) const;
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(const device &where,
                                                                            usm::alloc kind) const;

private:
  friend detail::impl_access;
  context(detail::impl_access, std::shared_ptr<detail::context_impl> impl) noexcept
      : m_impl(std::move(impl)) {}

  const property_list &properties() const noexcept;

  std::shared_ptr<detail::context_impl> m_impl;
};

} // namespace sycl

template <> struct std::hash<sycl::context> : sycl::detail::handle_hash<sycl::context> {};
