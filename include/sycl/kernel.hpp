// A kernel's identifier, and the kernel itself as a member of a bundle.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/kernel_name.hpp>
#include <sycl/kernel_bundle_enums.hpp>

namespace sycl {
namespace detail {

class kernel_id_impl;
class kernel_impl;

} // namespace detail

class SHEAF_EXPORT kernel_id : public detail::compared_by_impl<kernel_id> {
public:
  const char *get_name() const noexcept;

private:
  friend detail::impl_access;
  kernel_id(detail::impl_access, const detail::kernel_id_impl *impl) noexcept : m_impl(impl) {}

  /// Identifiers live as long as the process, even if their library does not.
  const detail::kernel_id_impl *m_impl;
};

class SHEAF_EXPORT kernel : public detail::compared_by_impl<kernel> {
public:
  backend get_backend() const noexcept;
  context get_context() const;
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;

  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_info(const device &where) const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return detail::backend_info(get_context().get_devices().front(), Param());
  }
  /// The arguments are a queue, and what else the descriptor needs to know of the launch.
  template <class Param, class... Launch>
  typename Param::return_type ext_oneapi_get_info(const Launch &...launch) const {
    return Param::sheaf_answer(*this, launch...);
  }

private:
  friend detail::impl_access;
  template <class Impl> kernel(detail::impl_access, Impl impl) noexcept : m_impl(std::move(impl)) {}

  std::shared_ptr<detail::kernel_impl> m_impl;
};

namespace detail {
/// Throws errc::invalid if the program has no such kernel.
SHEAF_EXPORT kernel_id kernel_id_of(sheaf::abi::identity name);
} // namespace detail

template <class Name> kernel_id get_kernel_id() {
  return detail::kernel_id_of(detail::identify_kernel<Name>());
}
SHEAF_EXPORT std::vector<kernel_id> get_kernel_ids();

SHEAF_EXPORT bool is_compatible(const std::vector<kernel_id> &ids, const device &where);
template <class Name> bool is_compatible(const device &where) {
  return sycl::is_compatible({get_kernel_id<Name>()}, where);
}

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> : sycl::detail::handle_hash<sycl::kernel_id> {};
template <> struct std::hash<sycl::kernel> : sycl::detail::handle_hash<sycl::kernel> {};
