// CUDA's warp shuffles and matches. Unless stated otherwise, the whole sub-group calls them.
//
// `width` cuts the sub-group into segments, and is a power of two. A work-item whose source lies
// outside its segment gets its own value.
#pragma once

#include <sycl/detail/sub_group_collectives.hpp>

namespace syclcompat {
namespace detail {

/// A work-item's segment, which says from which lane each kind of shuffle reads.
class segment {
public:
  explicit segment(int width)
      : m_lane(__sheaf_sub_group_local_id()),
        m_last((static_cast<std::uint32_t>(width) - 1) & (__sheaf_sub_group_max_size() - 1)) {}

  std::uint32_t at(int index) const { return (m_lane & ~m_last) | (index & m_last); }
  std::uint32_t after(unsigned int delta) const {
    return delta <= m_last - (m_lane & m_last) ? m_lane + delta : m_lane;
  }
  std::uint32_t before(unsigned int delta) const {
    return delta <= (m_lane & m_last) ? m_lane - delta : m_lane;
  }
  std::uint32_t across(unsigned int mask) const { return mask <= m_last ? m_lane ^ mask : m_lane; }

private:
  std::uint32_t m_lane;
  /// The last index in a segment.
  std::uint32_t m_last;
};

inline bool is_member(unsigned int members) { return members >> __sheaf_sub_group_local_id() & 1; }

template <class T> T shuffle_among(std::uint32_t members, T x, std::uint32_t source) {
  if (!is_member(members)) return x;
  const T received = sycl::detail::shuffle(x, source, members);
  return members >> source & 1 ? received : x;
}

/// As in CUDA, floating-point values match if their bits do.
template <class T> auto matched_by(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return sycl::bit_cast<sycl::detail::bits_of<T>>(value);
  else
    return value;
}

} // namespace detail

// Only the `members` need call the experimental forms. A work-item keeps its own value unless both
// it and its source are members.
#define SHEAF_SHUFFLE(name, Operand, source)                                                       \
  template <class T> T name(sycl::sub_group, T x, Operand operand, int width = 32) {               \
    return sycl::detail::shuffle(x, detail::segment(width).source(operand));                       \
  }                                                                                                \
  namespace experimental {                                                                         \
  template <class T>                                                                               \
  T name(unsigned int members, sycl::sub_group, T x, Operand operand, int width = 32) {            \
    return syclcompat::detail::shuffle_among(members, x,                                           \
                                             syclcompat::detail::segment(width).source(operand));  \
  }                                                                                                \
  }
SHEAF_SHUFFLE(select_from_sub_group, int, at)
SHEAF_SHUFFLE(shift_sub_group_left, unsigned int, after)
SHEAF_SHUFFLE(shift_sub_group_right, unsigned int, before)
SHEAF_SHUFFLE(permute_sub_group_by_xor, unsigned int, across)
#undef SHEAF_SHUFFLE

/// The members whose `value` is the caller's. Others get 0.
template <class T>
unsigned int match_any_over_sub_group(sycl::sub_group, unsigned int members, T value) {
  const bool takes_part = detail::is_member(members);
  const auto own = detail::matched_by(value);
  unsigned int result = 0;
  // One round for each distinct value.
  for (std::uint32_t left = __sheaf_ballot(takes_part); left != 0;) {
    const auto candidate = sycl::detail::shuffle(own, __builtin_ctz(left));
    const bool matches = takes_part && own == candidate;
    const std::uint32_t alike = __sheaf_ballot(matches);
    if (matches) result = alike;
    left &= ~alike & (left - 1);
  }
  return result;
}

/// `members` if they all have the same `value`, and otherwise 0. Others get 0.
template <class T>
unsigned int match_all_over_sub_group(sycl::sub_group, unsigned int members, T value, int *pred) {
  const bool takes_part = detail::is_member(members);
  const auto own = detail::matched_by(value);
  const auto first = sycl::detail::shuffle(own, members == 0 ? 0 : __builtin_ctz(members));
  const bool all_match = __sheaf_ballot(takes_part && !(own == first)) == 0 && takes_part;
  *pred = all_match;
  return all_match ? members : 0;
}

} // namespace syclcompat
