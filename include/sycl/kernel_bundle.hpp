// Kernel bundles. Templates that have no body here are in the library, for all three states.
#pragma once

#include <sycl/kernel.hpp>
#include <sycl/specialization_id.hpp>

namespace sycl {
namespace detail {

class bundle_impl;

template <bundle_state State, bundle_state Wanted>
using if_state = std::enable_if_t<State == Wanted, int>;

} // namespace detail

/// One kernel, for all the devices that can run it, or one program of a back end's.
template <bundle_state State>
class SHEAF_EXPORT device_image : public detail::compared_by_impl<device_image<State>> {
public:
  bool has_kernel(const kernel_id &id) const noexcept;
  bool has_kernel(const kernel_id &id, const device &where) const noexcept;

private:
  friend detail::impl_access;
  device_image(detail::impl_access, const void *contents) noexcept : m_impl(contents) {}

  /// Only ever compared.
  const void *m_impl;
};

template <bundle_state State> class SHEAF_EXPORT kernel_bundle {
public:
  using device_image_iterator = const device_image<State> *;

  bool empty() const noexcept;
  backend get_backend() const noexcept;
  context get_context() const noexcept;
  std::vector<device> get_devices() const noexcept;

  bool has_kernel(const kernel_id &id) const noexcept;
  bool has_kernel(const kernel_id &id, const device &where) const noexcept;
  template <class Name> bool has_kernel() const noexcept {
    return has_named_kernel(detail::identify_kernel<Name>(), nullptr);
  }
  template <class Name> bool has_kernel(const device &where) const noexcept {
    return has_named_kernel(detail::identify_kernel<Name>(), &where);
  }
  std::vector<kernel_id> get_kernel_ids() const;

  template <bundle_state Own = State, detail::if_state<Own, bundle_state::executable> = 0>
  kernel get_kernel(const kernel_id &id) const {
    return find_kernel(id);
  }
  template <class Name, bundle_state Own = State,
            detail::if_state<Own, bundle_state::executable> = 0>
  kernel get_kernel() const {
    return find_kernel(get_kernel_id<Name>());
  }

  bool contains_specialization_constants() const noexcept;
  bool native_specialization_constant() const noexcept { return false; }
  template <auto &Name> bool has_specialization_constant() const noexcept {
    return uses_constant(detail::specialization<Name>::identity());
  }
  template <auto &Name, bundle_state Own = State, detail::if_state<Own, bundle_state::input> = 0>
  void set_specialization_constant(detail::constant_type<Name> value) {
    set_constant(detail::specialization<Name>::identity(), std::addressof(value), sizeof value);
  }
  template <auto &Name> detail::constant_type<Name> get_specialization_constant() const {
    return detail::specialization<Name>::on_host(
        [this](auto... request) { return this->read_constant(request...); });
  }

  device_image_iterator begin() const;
  device_image_iterator end() const;

  template <class Other> bool ext_oneapi_owner_before(const Other &other) const noexcept {
    return detail::is_owned_before(*this, other);
  }

  friend bool operator==(const kernel_bundle &a, const kernel_bundle &b) { return a.equals(b); }
  friend bool operator!=(const kernel_bundle &a, const kernel_bundle &b) { return !a.equals(b); }

private:
  friend detail::impl_access;
  friend std::hash<kernel_bundle>;
  kernel_bundle(detail::impl_access, std::shared_ptr<detail::bundle_impl> impl) noexcept
      : m_impl(std::move(impl)) {}

  bool has_named_kernel(sheaf::abi::identity name, const device *where) const noexcept;
  kernel find_kernel(const kernel_id &id) const;
  bool uses_constant(sheaf::abi::identity name) const noexcept;
  void set_constant(sheaf::abi::identity name, const void *value, std::size_t bytes);
  bool read_constant(sheaf::abi::identity name, void *value, std::size_t bytes) const;
  bool equals(const kernel_bundle &other) const;
  std::size_t hash() const noexcept;

  std::shared_ptr<detail::bundle_impl> m_impl;
};

template <bundle_state State>
SHEAF_EXPORT kernel_bundle<State> get_kernel_bundle(const context &within,
                                                    const std::vector<device> &devices);
template <bundle_state State>
SHEAF_EXPORT kernel_bundle<State> get_kernel_bundle(const context &within,
                                                    const std::vector<device> &devices,
                                                    const std::vector<kernel_id> &ids);
template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &within) {
  return sycl::get_kernel_bundle<State>(within, within.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within, const std::vector<kernel_id> &ids) {
  return sycl::get_kernel_bundle<State>(within, within.get_devices(), ids);
}
template <class Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within, const std::vector<device> &devices) {
  return sycl::get_kernel_bundle<State>(within, devices, {get_kernel_id<Name>()});
}
template <class Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within) {
  return sycl::get_kernel_bundle<Name, State>(within, within.get_devices());
}

namespace detail {

template <class Selector, bundle_state State>
using if_image_selector =
    std::enable_if_t<std::is_invocable_v<Selector &, const device_image<State> &>, int>;

template <bundle_state State>
SHEAF_EXPORT kernel_bundle<State>
select_images(const context &within, const std::vector<device> &devices,
              const std::function<bool(const device_image<State> &)> &is_wanted);

} // namespace detail

template <bundle_state State, class Selector, detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &within, const std::vector<device> &devices,
                                       Selector selector) {
  return detail::select_images<State>(within, devices, [&](const device_image<State> &image) {
    return static_cast<bool>(selector(image));
  });
}
template <bundle_state State, class Selector, detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &within, Selector selector) {
  return sycl::get_kernel_bundle<State>(within, within.get_devices(), std::move(selector));
}

template <bundle_state State>
SHEAF_EXPORT bool has_kernel_bundle(const context &within, const std::vector<device> &devices);
template <bundle_state State>
SHEAF_EXPORT bool has_kernel_bundle(const context &within, const std::vector<device> &devices,
                                    const std::vector<kernel_id> &ids);
template <bundle_state State> bool has_kernel_bundle(const context &within) {
  return sycl::has_kernel_bundle<State>(within, within.get_devices());
}
template <bundle_state State>
bool has_kernel_bundle(const context &within, const std::vector<kernel_id> &ids) {
  return sycl::has_kernel_bundle<State>(within, within.get_devices(), ids);
}
template <class Name, bundle_state State>
bool has_kernel_bundle(const context &within, const std::vector<device> &devices) {
  return sycl::has_kernel_bundle<State>(within, devices, {get_kernel_id<Name>()});
}
template <class Name, bundle_state State> bool has_kernel_bundle(const context &within) {
  return sycl::has_kernel_bundle<Name, State>(within, within.get_devices());
}

template <bundle_state State>
SHEAF_EXPORT kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &bundles);

#define SHEAF_BUNDLE_STEP(Result, name, ...)                                                       \
  SHEAF_EXPORT kernel_bundle<bundle_state::Result> name(const __VA_ARGS__ &from,                   \
                                                        const property_list &properties = {});     \
  SHEAF_EXPORT kernel_bundle<bundle_state::Result> name(const __VA_ARGS__ &from,                   \
                                                        const std::vector<device> &devices,        \
                                                        const property_list &properties = {});
SHEAF_BUNDLE_STEP(object, compile, kernel_bundle<bundle_state::input>)
SHEAF_BUNDLE_STEP(executable, link, kernel_bundle<bundle_state::object>)
SHEAF_BUNDLE_STEP(executable, link, std::vector<kernel_bundle<bundle_state::object>>)
SHEAF_BUNDLE_STEP(executable, build, kernel_bundle<bundle_state::input>)
#undef SHEAF_BUNDLE_STEP

} // namespace sycl

template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>> : sycl::detail::handle_hash<sycl::device_image<State>> {
};
template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State> &bundle) const noexcept {
    return bundle.hash();
  }
};
