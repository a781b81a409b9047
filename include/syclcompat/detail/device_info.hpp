// A device's properties as plain values, like CUDA's cudaDeviceProp.
#pragma once

#include <sycl/id.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdio>

namespace syclcompat {
namespace detail {

constexpr int saturated_int(std::size_t value) {
  return static_cast<int>(std::min<std::size_t>(value, INT_MAX));
}

} // namespace detail

class device_info {
public:
  const char *get_name() const { return m_name; }
  char *get_name() { return m_name; }
  /// Keeps the first 255 characters.
  void set_name(const char *name) { std::snprintf(m_name, sizeof m_name, "%s", name); }

#define SHEAF_FIELD(Type, name)                                                                    \
public:                                                                                            \
  Type get_##name() const { return m_##name; }                                                     \
  void set_##name(Type value) { m_##name = value; }                                                \
                                                                                                   \
private:                                                                                           \
  Type m_##name{};

  using uuid_bytes = std::array<unsigned char, 16>;
  SHEAF_FIELD(bool, host_unified_memory)
  SHEAF_FIELD(int, major_version)
  SHEAF_FIELD(int, minor_version)
  SHEAF_FIELD(int, integrated)
  SHEAF_FIELD(int, max_clock_frequency) // kHz
  SHEAF_FIELD(int, max_compute_units)
  SHEAF_FIELD(int, max_work_group_size)
  SHEAF_FIELD(int, max_sub_group_size)
  SHEAF_FIELD(int, max_work_items_per_compute_unit)
  SHEAF_FIELD(int, max_register_size_per_work_group)
  SHEAF_FIELD(std::size_t, global_mem_size)
  SHEAF_FIELD(std::size_t, local_mem_size)
  SHEAF_FIELD(unsigned int, memory_clock_rate) // kHz
  SHEAF_FIELD(unsigned int, memory_bus_width)  // bits
  SHEAF_FIELD(unsigned int, global_mem_cache_size)
  SHEAF_FIELD(std::uint32_t, device_id)
  SHEAF_FIELD(uuid_bytes, uuid)
#undef SHEAF_FIELD

public:
  // Sizes are in SYCL's order, as a range or as `int *`.
  template <class As = sycl::range<3>> auto get_max_work_item_sizes() const {
    return chosen<As>(m_item_sizes, m_item_sizes_as_int);
  }
  template <class As = sycl::range<3>> auto get_max_work_item_sizes() {
    return chosen<As>(m_item_sizes, m_item_sizes_as_int);
  }
  void set_max_work_item_sizes(const sycl::range<3> sizes) {
    m_item_sizes = sizes;
    for (int d = 0; d < 3; ++d) m_item_sizes_as_int[d] = detail::saturated_int(sizes[d]);
  }
  void set_max_work_item_sizes(const sycl::id<3> sizes) {
    set_max_work_item_sizes(sycl::range<3>(sizes[0], sizes[1], sizes[2]));
  }

  // The most work-groups in a launch, as `size_t *` or as `int *`.
  template <class As = std::size_t *> auto get_max_nd_range_size() const {
    return chosen<As>(m_group_counts, m_group_counts_as_int);
  }
  template <class As = std::size_t *> auto get_max_nd_range_size() {
    return chosen<As>(m_group_counts, m_group_counts_as_int);
  }
  void set_max_nd_range_size(sycl::id<3> counts) {
    for (int d = 0; d < 3; ++d) {
      m_group_counts[d] = counts[d];
      m_group_counts_as_int[d] = detail::saturated_int(counts[d]);
    }
  }
  void set_max_nd_range_size(const int counts[]) {
    set_max_nd_range_size(sycl::id<3>(counts[0], counts[1], counts[2]));
  }

  int get_image1d_max() const { return m_image1d; }
  const int *get_image2d_max() const { return m_image2d.data(); }
  int *get_image2d_max() { return m_image2d.data(); }
  const int *get_image3d_max() const { return m_image3d.data(); }
  int *get_image3d_max() { return m_image3d.data(); }
  void set_image1d_max(std::size_t width) { m_image1d = detail::saturated_int(width); }
  void set_image2d_max(std::size_t width, std::size_t height) {
    m_image2d = {detail::saturated_int(width), detail::saturated_int(height)};
  }
  void set_image3d_max(std::size_t width, std::size_t height, std::size_t depth) {
    m_image3d = {detail::saturated_int(width), detail::saturated_int(height),
                 detail::saturated_int(depth)};
  }

private:
  template <class As, class Exact, class Ints> static auto chosen(Exact &exact, Ints &as_int) {
    if constexpr (std::is_same_v<As, int *>) {
      return as_int;
    } else {
      static_assert(std::is_convertible_v<As, std::decay_t<Exact>>,
                    "these sizes come as their default type or as int *");
      return exact;
    }
  }

  char m_name[256] = {};
  sycl::range<3> m_item_sizes;
  int m_item_sizes_as_int[3] = {};
  std::size_t m_group_counts[3] = {};
  int m_group_counts_as_int[3] = {};
  int m_image1d = 0;
  std::array<int, 2> m_image2d = {};
  std::array<int, 3> m_image3d = {};
};

} // namespace syclcompat
