#pragma once

#include <sycl/backend_types.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/intel/device_info.hpp>
#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/info.hpp>

#define SYCL_EXT_ONEAPI_PEER_ACCESS 1

namespace sycl {

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
} // namespace ext::oneapi

namespace detail {

template <class Selector>
using if_device_selector =
    std::enable_if_t<std::is_invocable_r_v<int, const Selector &, const device &>, int>;

template <info::partition_property Given, info::partition_property Wanted>
using if_partition = std::enable_if_t<Given == Wanted, int>;

} // namespace detail

class SHEAF_EXPORT device : public detail::compared_by_impl<device> {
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
  template <class Param> typename Param::return_type get_backend_info() const {
    return detail::backend_info(*this, Param());
  }

  // The same request gives the same sub-devices again.
  template <info::partition_property How,
            detail::if_partition<How, info::partition_property::partition_equally> = 0>
  std::vector<device> create_sub_devices(std::size_t count) const {
    return partition_equally(count);
  }
  template <info::partition_property How,
            detail::if_partition<How, info::partition_property::partition_by_counts> = 0>
  std::vector<device> create_sub_devices(const std::vector<std::size_t> &counts) const {
    return partition_by_counts(counts);
  }
  template <info::partition_property How,
            detail::if_partition<How, info::partition_property::partition_by_affinity_domain> = 0>
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain) const {
    return partition_by_affinity_domain(domain);
  }

  bool ext_oneapi_can_access_peer(
      const device &peer,
      ext::oneapi::peer_access use = ext::oneapi::peer_access::access_supported) const;
  void ext_oneapi_enable_peer_access(const device &peer) const;
  void ext_oneapi_disable_peer_access(const device &peer) const;

  bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const;
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const;

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  friend detail::impl_access;
  device(detail::impl_access, detail::device_impl *impl) noexcept : m_impl(impl) {}

  static device select(const std::function<int(const device &)> &score);
  std::vector<device> partition_equally(std::size_t count) const;
  std::vector<device> partition_by_counts(const std::vector<std::size_t> &counts) const;
  std::vector<device> partition_by_affinity_domain(info::partition_affinity_domain domain) const;

  /// Devices live as long as the process.
  detail::device_impl *m_impl;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::handle_hash<sycl::device> {};
