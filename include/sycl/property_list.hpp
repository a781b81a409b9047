#pragma once

#include <sycl/exception.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace sycl {
namespace ext::oneapi {
template <class... Properties> class accessor_property_list;
} // namespace ext::oneapi

namespace detail {

/// Programs keep these numbers in their binaries: only ever append.
enum class property_id : unsigned {
  no_init,
  in_order,
  enable_profiling,
  use_host_ptr,
  use_mutex,
  context_bound,
  initialize_to_identity,
  image_use_host_ptr,
  image_use_mutex,
  image_context_bound,
  priority_low,
  priority_normal,
  priority_high,
  discard_events,
  immediate_command_list,
  no_immediate_command_list,
  no_cycle_check,
  assume_buffer_outlives_graph,
  updatable,
  graph_enable_profiling,
  depends_on,
  depends_on_all_leaves,
  compute_index,
  device_read_only
};

/// The base of every property.
template <property_id Id> struct property_tag {
  static constexpr property_id sheaf_property_id = Id;
};

template <class T, class = void> inline constexpr bool has_property_id = false;
template <class T>
inline constexpr bool has_property_id<T, std::void_t<decltype(T::sheaf_property_id)>> = true;

} // namespace detail

template <class Property, class = void>
struct is_property : std::bool_constant<detail::has_property_id<Property>> {};
template <class Property> inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class SyclObject> struct is_property_of : std::false_type {};
template <class Property, class SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

/// Properties without a value are bits, so that the usual list costs no allocation.
class property_list {
public:
  property_list() noexcept = default;
  template <class... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... properties) {
    (add(std::move(properties)), ...);
  }

  template <class Property> bool has_property() const noexcept {
    if constexpr (detail::has_property_id<Property>)
      return (m_present >> static_cast<unsigned>(Property::sheaf_property_id) & 1) != 0;
    else
      return false;
  }

  template <class Property> Property get_property() const {
    if constexpr (std::is_empty_v<Property>) {
      if (has_property<Property>()) return {};
    } else {
      for (const value *entry = m_values.get(); entry; entry = entry->next.get())
        if (entry->id == Property::sheaf_property_id)
          return static_cast<const value_of<Property> *>(entry)->property;
    }
    detail::throw_error(errc::invalid, "get_property: the object was not made with this property");
  }

private:
  template <class...> friend class ext::oneapi::accessor_property_list;

  struct value {
    detail::property_id id;
    std::shared_ptr<const value> next;
  };
  template <class Property> struct value_of : value {
    Property property;
  };

  template <class Property> void add([[maybe_unused]] Property property) {
    m_present |= std::uint64_t{1} << static_cast<unsigned>(Property::sheaf_property_id);
    if constexpr (!std::is_empty_v<Property>)
      m_values = std::make_shared<value_of<Property>>(
          value_of<Property>{{Property::sheaf_property_id, m_values}, std::move(property)});
  }

  std::uint64_t m_present = 0;
  std::shared_ptr<const value> m_values;
};

} // namespace sycl
