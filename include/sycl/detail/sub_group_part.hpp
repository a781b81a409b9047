// Some work-items of a sub-group, as a group. Its collectives involve no others, so they may stand
// in a branch that the rest does not take.
#pragma once

#include <sycl/sub_group.hpp>

namespace sycl::detail {

struct any_sub_group_part {};
template <class Group>
inline constexpr bool is_sub_group_part_v = std::is_base_of_v<any_sub_group_part, Group>;

/// The members are an aligned run of `Run` lanes, or any lanes if that is zero.
template <std::uint32_t Run> class sub_group_part : public any_sub_group_part {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group_part(private_tag, std::uint32_t members, std::uint32_t index, std::uint32_t siblings)
      : m_members(members), m_index(index), m_siblings(siblings) {}

  id<1> get_group_id() const { return m_index; }
  id<1> get_local_id() const { return get_local_linear_id(); }
  range<1> get_group_range() const { return m_siblings; }
  range<1> get_local_range() const { return get_local_linear_range(); }
  std::uint32_t get_group_linear_id() const { return m_index; }
  std::uint32_t get_group_linear_range() const { return m_siblings; }
  std::uint32_t get_local_linear_id() const {
    const std::uint32_t lane = __sheaf_sub_group_local_id();
    return Run != 0 ? lane & (Run - 1) : members_below(lane);
  }
  std::uint32_t get_local_linear_range() const {
    return Run != 0 ? Run : __builtin_popcount(m_members);
  }
  bool leader() const { return get_local_linear_id() == 0; }

  /// The caller's own value if the group has no work-item `source`.
  template <class T> friend T shuffle_in(const sub_group_part &g, T value, std::uint32_t source) {
    if constexpr (Run == 1) {
      return value;
    } else {
      const std::uint32_t lane =
          source < g.get_local_linear_range() ? g.lane_of(source) : __sheaf_sub_group_local_id();
      return detail::shuffle(value, lane, g.m_members);
    }
  }

  template <class T, class Op> friend T scan_in(const sub_group_part &g, T value, const Op &op) {
    // The loop is the same for every group that shares the call.
    const std::uint32_t widest = Run != 0 ? Run : __sheaf_sub_group_max_size();
    const std::uint32_t own = g.get_local_linear_id();
    for (std::uint32_t distance = 1; distance < widest; distance *= 2) {
      const T earlier = shuffle_in(g, value, own - distance);
      if (own >= distance) value = static_cast<T>(op(earlier, value));
    }
    return value;
  }

  template <class T, class Op> friend T reduce_in(const sub_group_part &g, T value, const Op &op) {
    return shuffle_in(g, scan_in(g, value, op), g.get_local_linear_range() - 1);
  }

  friend void barrier_in(const sub_group_part &g, memory_scope fence) {
    __sheaf_fence(sheaf::abi::memory_order::acq_rel, to_abi(fence));
    shuffle_in(g, 0, 0);
    __sheaf_fence(sheaf::abi::memory_order::acq_rel, to_abi(fence));
  }

protected:
  std::uint32_t m_members, m_index, m_siblings;

private:
  std::uint32_t members_below(std::uint32_t lane) const {
    return __builtin_popcount(m_members & ((1U << lane) - 1));
  }
  std::uint32_t lane_of(std::uint32_t member) const {
    if (Run != 0) return __sheaf_sub_group_local_id() - get_local_linear_id() + member;
    std::uint32_t lane = 0;
    for (std::uint32_t step = __sheaf_sub_group_max_size() / 2; step != 0; step /= 2)
      if (members_below(lane + step) <= member) lane += step;
    return lane;
  }
};

} // namespace sycl::detail
