// A launch's units, which are its work-groups or else its work-items, and where to cut them.
#pragma once

#include "support/rounding.hpp"

#include <sheaf/abi/cpu.hpp>

#include <algorithm>

namespace sheaf::backend::cpu {

struct launch_units {
  struct stacks {
    /// The units from `begin` to `end` are whole stacks, and those from there to `rest` are not.
    std::uint64_t begin, end, rest;
  };

  /// Work-items in a row that no two threads should share, lest they share a cache line.
  static constexpr std::uint64_t items_per_granule = 64;

  std::uint64_t items() const noexcept {
    return shape.global_size[0] * shape.global_size[1] * shape.global_size[2];
  }
  std::uint64_t groups() const noexcept {
    return shape.group_count[0] * shape.group_count[1] * shape.group_count[2];
  }
  std::uint64_t count() const noexcept { return has_groups ? groups() : items(); }

  /// How many neighbouring groups it takes to fill the lanes, if the image merges groups.
  std::uint32_t groups_in_batch(const abi::cpu_image &image) const noexcept {
    if ((image.flags & abi::cpu_follows_range_rows) == 0 || shape.local_size[0] == 0) return 1;
    return std::max<std::uint64_t>(image.lanes / shape.local_size[0], 1);
  }

  /// Chunks are whole rows if there are plenty, so that no batch of lanes is cut in two.
  std::uint64_t granule(const abi::cpu_image &image, unsigned threads) const noexcept {
    const std::uint64_t units = count();
    const std::uint64_t plenty = std::uint64_t{16} * threads;
    if (has_groups) {
      const std::uint32_t groups = groups_in_batch(image);
      return units >= plenty * groups ? groups : 1;
    }
    const std::uint64_t row = shape.global_size[0];
    // Anything less than a stack would fall to the general code.
    if (const unsigned rows = abi::cpu_stacked_rows(image);
        rows > 1 && rows * row * threads <= units)
      return rows * row;
    if (row * plenty <= units && row < units && row > abi::cpu_longest_narrow_row) return row;
    return units >= items_per_granule * plenty
               ? std::max<std::uint64_t>(items_per_granule, image.lanes)
               : image.lanes;
  }

  /// Within the plane of a range in which unit `first` lies, and before `last`.
  stacks first_stacks(unsigned rows, std::uint64_t first, std::uint64_t last) const noexcept {
    const std::uint64_t row = shape.global_size[0], plane = row * shape.global_size[1];
    const std::uint64_t rest = std::min(last, first - first % plane + plane);
    const std::uint64_t begin = std::min(round_up(first, row), rest);
    return {begin, rest - (rest - begin) % (rows * row), rest};
  }

  const abi::launch_geometry &shape;
  bool has_groups;
};

} // namespace sheaf::backend::cpu
