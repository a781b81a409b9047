// sycl_ext_oneapi_device_global: a variable that has one copy for each device of each context.
// The host's own copy only holds the initial value.
#pragma once

#include <sheaf/abi/kernel.hpp>
#include <sycl/detail/library.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/multi_ptr.hpp>

#include <cstdint>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

namespace sycl::detail {

template <class T> using global_element = std::remove_const_t<std::remove_all_extents_t<T>>;
template <class T>
inline constexpr std::size_t global_count = sizeof(T) / (sizeof(global_element<T>));

/// The bytes of a `device_global`'s value from `offset` on.
struct global_part {
  sheaf::abi::global_slot whole;
  std::size_t value_offset, value_bytes, offset;
};

SHEAF_EXPORT void copy_to_global(handler &group, const global_part &to, const void *from,
                                 std::size_t bytes);
SHEAF_EXPORT void copy_from_global(handler &group, void *to, const global_part &from,
                                   std::size_t bytes);

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// Both only allow optimisations, and change nothing here.
enum class host_access_enum : std::uint16_t { read, write, read_write, none };
SHEAF_FLAG_PROPERTY(device_image_scope)
SHEAF_PROPERTY(host_access, host_access_enum)
inline constexpr host_access_key::value_t<host_access_enum::read> host_access_read{};
inline constexpr host_access_key::value_t<host_access_enum::write> host_access_write{};
inline constexpr host_access_key::value_t<host_access_enum::read_write> host_access_read_write{};
inline constexpr host_access_key::value_t<host_access_enum::none> host_access_none{};

template <class T, class Properties = empty_properties_t> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "a device_global is never destroyed");
  template <class, class> friend class device_global;
  template <class U, class Other> static std::true_type is_global(const device_global<U, Other> *);
  static std::false_type is_global(const volatile void *);

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() : m_value() {}
// Arguments are constants where they are written, and only narrow once they are parameters.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wmissing-braces"
  template <class First, class... Rest,
            std::enable_if_t<!decltype(is_global(std::add_pointer_t<First>()))::value, int> = 0>
  constexpr explicit device_global(First &&first, Rest &&...rest)
      : m_value{std::forward<First>(first), std::forward<Rest>(rest)...} {}
#pragma GCC diagnostic pop
  /// Takes the other's initial value.
  template <class U, class Other>
  constexpr device_global(const device_global<U, Other> &other)
      : m_value(static_cast<T>(other.m_value)) {}
  constexpr device_global(const device_global &other) : m_value(other.m_value) {}
  device_global &operator=(const device_global &) = delete;

  // These are for kernels only.
  T &get() noexcept { return on_device().m_value; }
  const T &get() const noexcept { return on_device().m_value; }
  operator T &() noexcept { return get(); }
  operator const T &() const noexcept { return get(); }
  device_global &operator=(const T &value) noexcept {
    get() = value;
    return *this;
  }
  // Templates, so that they beat the built-in operator on the conversions' results.
  template <class Index, class U = T>
  auto operator[](const Index &index) noexcept -> decltype(std::declval<U &>()[index]) {
    return get()[index];
  }
  template <class Index, class U = T>
  auto operator[](const Index &index) const noexcept -> decltype(std::declval<const U &>()[index]) {
    return get()[index];
  }
  T &operator->() noexcept { return get(); }
  const T &operator->() const noexcept { return get(); }
  template <access::decorated Form> global_ptr<T, Form> get_multi_ptr() noexcept {
    return global_ptr<T, Form>(std::addressof(get()));
  }
  template <access::decorated Form> global_ptr<const T, Form> get_multi_ptr() const noexcept {
    return global_ptr<const T, Form>(std::addressof(get()));
  }

  template <class Key> static constexpr bool has_property() {
    return Properties::template has_property<Key>();
  }
  template <class Key> static constexpr auto get_property() {
    return Properties::template get_property<Key>();
  }

private:
  friend handler;

  device_global &on_device() const noexcept {
    return *static_cast<device_global *>(__sheaf_device_global(this, sizeof *this));
  }
  sycl::detail::global_part part_from(std::size_t offset) const noexcept {
    constexpr std::size_t value_offset =
        alignof(T) > sizeof m_header ? alignof(T) : sizeof m_header;
    return {{&m_header, sizeof *this, alignof(device_global), 0}, value_offset, sizeof(T), offset};
  }

  mutable sheaf::abi::global_header m_header{};
  std::remove_const_t<T> m_value;
};

} // namespace sycl::ext::oneapi::experimental
