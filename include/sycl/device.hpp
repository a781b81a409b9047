#pragma once

#include <sycl/backend_types.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/intel/device_info.hpp>
#include <sycl/info.hpp>

namespace sycl {
namespace detail {

template <class Selector>
using if_device_selector =
    std::enable_if_t<std::is_invocable_r_v<int, const Selector &, const device &>, int>;

} // namespace detail

class SHEAF_EXPORT device : detail::compared_by_impl<device> {
public:
  /// The device that the default selector picks.
  device();
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit device(const Selector &selector)
      : device(select([&](const device &candidate) -> int { return selector(candidate); })) {}

  backend get_backend() const noexcept;
  platform get_platform() const;

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool has(aspect wanted) const;
  bool has_extension(const std::string &extension) const;

  template <class Param> typename Param::return_type get_info() const;

  template <info::partition_property> std::vector<device> create_sub_devices(std::size_t) const {
    refuse_partition();
  }
  template <info::partition_property>
  std::vector<device> create_sub_devices(const std::vector<std::size_t> &) const {
    refuse_partition();
  }
  template <info::partition_property>
  std::vector<device> create_sub_devices(info::partition_affinity_domain) const {
    refuse_partition();
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  friend detail::impl_access;
  device(detail::impl_access, detail::device_impl *impl) noexcept : m_impl(impl) {}

  static device select(const std::function<int(const device &)> &score);
  [[noreturn]] void refuse_partition() const;

  /// Devices live as long as the process.
  detail::device_impl *m_impl;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::handle_hash<sycl::device> {};
