#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/geometry.hpp>
#include <sycl/detail/shuffle.hpp>
#include <sycl/memory_enums.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

/// Holds nothing: a kernel pays for sub-groups only once it calls a member.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;
  constexpr explicit sub_group(detail::private_tag) noexcept {}

  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return __sheaf_sub_group_max_size(); }

  std::uint32_t get_group_linear_id() const noexcept { return __sheaf_sub_group_id(); }
  std::uint32_t get_local_linear_id() const noexcept { return __sheaf_sub_group_local_id(); }
  std::uint32_t get_group_linear_range() const noexcept {
    const std::uint32_t full = __sheaf_sub_group_max_size();
    return (detail::work_group_size() + full - 1) / full;
  }
  std::uint32_t get_local_linear_range() const noexcept {
    const std::uint32_t full = __sheaf_sub_group_max_size();
    const std::uint32_t left = detail::work_group_size() - get_group_linear_id() * full;
    return left < full ? left : full;
  }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // The remaining members are DPC++'s, from before SYCL 2020.

  template <class T> T shuffle(T x, id<1> source) const { return detail::shuffle(x, source[0]); }
  template <class T> T shuffle_down(T x, std::uint32_t delta) const {
    return detail::shift_left(x, delta);
  }
  template <class T> T shuffle_up(T x, std::uint32_t delta) const {
    return detail::shift_right(x, delta);
  }
  template <class T> T shuffle_xor(T x, id<1> mask) const {
    return detail::shuffle(x, get_local_linear_id() ^ mask[0]);
  }

  // Work-item i takes element i of a block, and for each further element of a vec that of the next.
  template <class T> std::remove_cv_t<T> load(T *block) const { return block[position(0)]; }
  template <class T, access::address_space Space, access::decorated Form>
  std::remove_cv_t<T> load(multi_ptr<T, Space, Form> block) const {
    return load(block.get());
  }
  template <int N, class T, access::address_space Space, access::decorated Form>
  vec<std::remove_cv_t<T>, N> load(multi_ptr<T, Space, Form> blocks) const {
    return detail::generate<vec<std::remove_cv_t<T>, N>>(
        [&](int i) { return blocks.get()[position(i)]; });
  }
  template <class T> void store(T *block, const std::remove_cv_t<T> &x) const {
    block[position(0)] = x;
  }
  template <class T, access::address_space Space, access::decorated Form>
  void store(multi_ptr<T, Space, Form> block, const std::remove_cv_t<T> &x) const {
    store(block.get(), x);
  }
  template <int N, class T, access::address_space Space, access::decorated Form>
  void store(multi_ptr<T, Space, Form> blocks, const vec<T, N> &x) const {
    detail::for_each_index<N>([&](int i) { blocks.get()[position(i)] = x[i]; });
  }

  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __sheaf_sub_group_barrier(detail::to_abi(fence_scope));
  }

  friend bool operator==(const sub_group &, const sub_group &) noexcept { return true; }
  friend bool operator!=(const sub_group &, const sub_group &) noexcept { return false; }

private:
  std::uint32_t position(int block) const noexcept {
    return block * __sheaf_sub_group_max_size() + get_local_linear_id();
  }
};

} // namespace sycl
