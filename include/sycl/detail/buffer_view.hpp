// The state of an accessor to a buffer, and the tags that choose its mode.
#pragma once

#include <sycl/detail/accessor_interface.hpp>

namespace sycl {

template <access_mode Mode> struct mode_tag_t {
  explicit mode_tag_t() = default;
};
template <access_mode Mode, target Target> struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task>
    read_write_host_task{};

namespace detail {

/// The mode and target that a constructor's arguments ask for.
template <class T, class... Arguments> struct deduced_access {
  static constexpr bool has_tag = false;
  static constexpr access_mode mode = default_mode<T>;
  static constexpr target where = target::device;
};
template <class T, class First, class... Rest>
struct deduced_access<T, First, Rest...> : deduced_access<T, Rest...> {};
template <class T, access_mode Mode, target Target, class... Rest>
struct deduced_access<T, mode_target_tag_t<Mode, Target>, Rest...> {
  static constexpr bool has_tag = true;
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};
template <class T, access_mode Mode, class... Rest>
struct deduced_access<T, mode_tag_t<Mode>, Rest...>
    : deduced_access<T, mode_target_tag_t<Mode, target::device>> {};

template <class Tag, access_mode Mode>
using if_tag_for =
    std::enable_if_t<deduced_access<int, Tag>::has_tag && deduced_access<int, Tag>::mode == Mode,
                     int>;

/// Accessors convert between the ways of spelling "read only", and from read-write to those.
template <class From, access_mode FromMode, class To, access_mode ToMode>
inline constexpr bool access_converts =
    std::is_same_v<const From, const To> && ToMode == access_mode::read &&
    (FromMode == access_mode::read || FromMode == access_mode::read_write);

/// A constructor's buffer argument: one that an accessor with this element and mode may use.
template <class T, int Rank, access_mode Mode> struct accessible_buffer {
  template <class U, class AllocatorT,
            std::enable_if_t<std::is_same_v<const U, const T> &&
                                 (!std::is_const_v<U> || Mode == access_mode::read),
                             int> = 0>
  accessible_buffer(const buffer<U, Rank, AllocatorT> &source)
      : impl(impl_access::get(source).get()), whole(source.get_range()) {}

  buffer_impl *impl;
  range<Rank> whole;
};

[[noreturn]] SHEAF_EXPORT void throw_outside_buffer(const char *what, int dimension,
                                                    std::size_t offset, std::size_t extent,
                                                    std::size_t buffer_extent);

template <int Rank>
void check_inside_buffer(const char *what, range<Rank> whole, range<Rank> window, id<Rank> offset) {
  for (int d = 0; d < Rank; ++d)
    if (window[d] > whole[d] || offset[d] > whole[d] - window[d])
      throw_outside_buffer(what, d, offset[d], window[d], whole[d]);
}

/// `Element` is never const, so that accessors which convert share a view.
template <class Element, int Rank> class buffer_view {
public:
  using value = Element;
  static constexpr auto space = access::address_space::global_space;

  buffer_view() = default;

  id<Rank> get_offset() const { return m_offset; }

  template <class Property> bool has_property() const noexcept {
    return std::is_same_v<Property, property::no_init> &&
           (m_access.flags & access_has_no_init) != 0;
  }
  template <class Property> Property get_property() const {
    return (has_property<Property>() ? property_list(no_init) : property_list())
        .template get_property<Property>();
  }

protected:
  friend accessor_access;

  template <class T, access_mode Mode>
  void describe(accessible_buffer<T, Rank, Mode> source, range<Rank> window, id<Rank> offset,
                const property_list &properties, std::uint32_t flags) {
    static_assert(Mode == access_mode::read || !std::is_const_v<T>,
                  "an accessor to const elements must have access_mode::read");
    check_inside_buffer("accessor", source.whole, window, offset);
    if (Mode != access_mode::read) flags |= access_writes;
    if (properties.has_property<property::no_init>()) {
      if (Mode == access_mode::read)
        throw_error(errc::invalid, "a read-only accessor cannot have the no_init property");
      flags |= access_has_no_init;
    }
    const bool discards = (flags & access_has_no_init) != 0 || Mode == access_mode::discard_write ||
                          Mode == access_mode::discard_read_write;
    if (discards && window == source.whole) flags |= access_discards;
    m_whole = source.whole;
    m_window = window;
    m_offset = offset;
    m_access = {source.impl, new_accessor_identity(), flags};
  }

  void point_at(void *start) noexcept {
    if (start) m_first = static_cast<Element *>(start) + linear_index(m_offset, m_whole);
  }

  Element *first() const noexcept { return m_first; }
  Element *buffer_start() const noexcept { return m_first - linear_index(m_offset, m_whole); }
  range<Rank> whole() const noexcept { return m_whole; }
  range<Rank> window() const noexcept { return m_window; }
  accessor_identity identity() const noexcept { return m_access.identity; }
  const buffer_access &access_request() const noexcept { return m_access; }

  buffer_region region() const noexcept {
    buffer_region result{m_access, sizeof(Element), {1, 1, 1}, {1, 1, 1}, {0, 0, 0}};
    for (int axis = 0; axis < Rank; ++axis) {
      result.buffer_extent[axis] = m_whole[Rank - 1 - axis];
      result.extent[axis] = m_window[Rank - 1 - axis];
      result.offset[axis] = m_offset[Rank - 1 - axis];
    }
    return result;
  }

private:
  /// The element at `m_offset`, so that a subscript need not add it.
  Element *m_first = nullptr;
  range<Rank> m_whole;
  range<Rank> m_window;
  id<Rank> m_offset;
  buffer_access m_access;
};

template <class T, int Dimensions>
using buffer_view_of = buffer_view<std::remove_const_t<T>, at_least_1d(Dimensions)>;

/// What an accessor without a range covers: everything, or one element if it has no dimensions.
template <int Dimensions, int Rank> range<Rank> default_window(range<Rank> whole) {
  if constexpr (Dimensions == 0)
    return whole[0] == 0 ? 0 : 1;
  else
    return whole;
}

} // namespace detail
} // namespace sycl
