// Specialisation constants. Their values travel with each launch, behind the closure.
#pragma once

#include <sheaf/abi/kernel.hpp>

#include <new>
#include <type_traits>
#include <utility>

namespace sycl {
namespace detail {
template <auto &Name> struct specialization;
} // namespace detail

template <class T> class specialization_id {
public:
  using value_type = T;

  template <class... Arguments, std::enable_if_t<std::is_constructible_v<T, Arguments...>, int> = 0>
  explicit constexpr specialization_id(Arguments &&...arguments)
      : m_default(std::forward<Arguments>(arguments)...) {}

  specialization_id(const specialization_id &) = delete;
  specialization_id &operator=(const specialization_id &) = delete;

private:
  template <auto &Name> friend struct detail::specialization;

  T m_default;
};

namespace detail {

template <auto &Name>
using constant_type = typename std::remove_reference_t<decltype(Name)>::value_type;

template <auto &Name> struct specialization {
  using value = constant_type<Name>;

  static sheaf::abi::identity identity() noexcept {
#ifndef __SYCL_SINGLE_SOURCE__
    static_assert(sizeof(value) == 0, "this file uses a specialisation constant, so it must be "
                                      "compiled with sheaf++ -fsycl");
#endif
    return __sheaf_identify(&Name);
  }

  /// `read(identity, to, bytes)` says whether the constant has been set.
  template <class Read> static value on_host(Read read) {
    alignas(value) unsigned char bytes[sizeof(value)];
    if (!read(identity(), bytes, sizeof bytes)) return Name.m_default;
    return *std::launder(reinterpret_cast<const value *>(bytes));
  }

  static value on_device() {
    const sheaf::abi::identity own = __sheaf_identify(&Name);
    return *static_cast<const value *>(
        __sheaf_specialization_constant(own.name, own.file, &Name, sizeof(value), alignof(value)));
  }
};

} // namespace detail
} // namespace sycl
