// sycl_ext_oneapi_async_memory_alloc: the pools that `async_malloc` draws on.
#pragma once

#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool_properties.hpp>
#include <sycl/usm.hpp>

namespace sycl::detail {

class usm_pool;

struct pool_options {
  std::size_t threshold_bytes = 0;
  /// Zero for no limit.
  std::size_t most_bytes = 0;
  bool zeroes = false;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

class SHEAF_EXPORT memory_pool : public sycl::detail::compared_by_impl<memory_pool> {
  template <class Properties>
  using if_properties = std::enable_if_t<is_property_list_v<Properties>, int>;

public:
  template <class Properties = empty_properties_t, if_properties<Properties> = 0>
  memory_pool(const context &within, usm::alloc kind, Properties given = {})
      : memory_pool(within, nullptr, kind, options_of(given)) {}
  template <class Properties = empty_properties_t, if_properties<Properties> = 0>
  memory_pool(const context &within, const device &where, usm::alloc kind, Properties given = {})
      : memory_pool(within, &where, kind, options_of(given)) {}
  template <class Properties = empty_properties_t, if_properties<Properties> = 0>
  memory_pool(const queue &owner, usm::alloc kind, Properties given = {})
      : memory_pool(kind == usm::alloc::host
                        ? memory_pool(owner.get_context(), kind, given)
                        : memory_pool(owner.get_context(), owner.get_device(), kind, given)) {}

  context get_context() const { return m_context; }
  device get_device() const;
  usm::alloc get_alloc_kind() const;

  /// How much freed memory the pool keeps once no command needs it.
  std::size_t get_threshold() const;
  void increase_threshold_to(std::size_t bytes);
  std::size_t get_reserved_size_current() const;
  std::size_t get_used_size_current() const;

private:
  friend context;
  friend sycl::detail::impl_access;

  /// `where` is null for host memory.
  memory_pool(const context &within, const device *where, usm::alloc kind,
              const sycl::detail::pool_options &options);
  memory_pool(const context &within, std::shared_ptr<sycl::detail::usm_pool> impl)
      : m_context(within), m_impl(std::move(impl)) {}

  template <class Properties>
  static sycl::detail::pool_options options_of([[maybe_unused]] const Properties &given) {
    sycl::detail::pool_options options;
    if constexpr (Properties::template has_property<initial_threshold>())
      options.threshold_bytes = given.template get_property<initial_threshold>().value;
    if constexpr (Properties::template has_property<maximum_size>())
      options.most_bytes = given.template get_property<maximum_size>().value;
    options.zeroes = Properties::template has_property<zero_init>();
    return options;
  }

  /// Kept here, since a context owns its default pools.
  context m_context;
  std::shared_ptr<sycl::detail::usm_pool> m_impl;
};

} // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::memory_pool>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::memory_pool> {};
