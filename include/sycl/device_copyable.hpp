// Which types may be copied to a device byte by byte.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#define SYCL_DEVICE_COPYABLE 1

namespace sycl {

/// Arrays and qualified types follow their plain element type, which users may specialise for.
template <class T>
struct is_device_copyable
    : std::conditional_t<std::is_array_v<T> || std::is_const_v<T> || std::is_volatile_v<T>,
                         is_device_copyable<std::remove_cv_t<std::remove_all_extents_t<T>>>,
                         std::is_trivially_copyable<T>> {};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {
template <class... Members>
using all_device_copyable = std::bool_constant<(is_device_copyable_v<Members> && ...)>;
} // namespace detail

template <class T, std::size_t N>
struct is_device_copyable<std::array<T, N>>
    : std::bool_constant<N == 0 || is_device_copyable_v<T>> {};
template <class T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <class First, class Second>
struct is_device_copyable<std::pair<First, Second>> : detail::all_device_copyable<First, Second> {};
template <class... Ts>
struct is_device_copyable<std::tuple<Ts...>> : detail::all_device_copyable<Ts...> {};
template <class... Ts>
struct is_device_copyable<std::variant<Ts...>> : detail::all_device_copyable<Ts...> {};

} // namespace sycl
