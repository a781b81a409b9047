// Launches, as <sheaf/abi/spirv.hpp> describes them.
#include "runtime/backends/spirv_common/stream.hpp"
#include "support/rounding.hpp"

#include <bit>
#include <utility>

namespace sheaf::spirv_common {
namespace {

constexpr std::uint64_t items_per_range_group = 256;
/// Drivers count work-items along an axis, and all the groups of a launch, in 32 bits.
constexpr std::uint64_t most_in_one_launch = (std::uint64_t{1} << 31) - 1;

/// A group of at most `items` for a plain range. It need not divide the range. Its sides are powers
/// of two, because a driver may compile the kernel again for each shape that it sees.
sizes choose_group(const std::uint64_t (&range)[3], std::uint64_t items,
                   const std::array<std::size_t, 3> &most) {
  sizes group{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::uint64_t limit = std::bit_floor(std::min<std::uint64_t>(items, most[axis]));
    group[axis] = std::bit_ceil(std::min(range[axis], limit));
    items /= group[axis];
  }
  return group;
}

/// A driver that picks the groups needs a size with factors. Little of a padded row is wasted.
std::uint64_t padding_unit(std::uint64_t size) {
  return size < 1024 ? 1 : std::min<std::uint64_t>(std::bit_floor(size) / 32, 4096);
}

/// How many groups one launch may have along each axis.
sizes part_of(const dispatch &work, const driver_traits &driver) {
  sizes part{};
  std::uint64_t groups = most_in_one_launch;
  for (unsigned axis = 0; axis < 3; ++axis) {
    part[axis] = std::min({work.group_count[axis], driver.most_groups[axis],
                           most_in_one_launch / work.group[axis], groups});
    groups /= part[axis];
  }
  return part;
}

} // namespace

launch_argument::launch_argument(const abi::spirv_launch &launch, const abi::spirv_header &header)
    : words(std::bit_cast<decltype(words)>(launch)) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < words.size(); ++index)
    if ((header.omitted_launch_words >> index & 1) == 0) words[kept++] = words[index];
  bytes = kept * sizeof words[0];
}

void stream::choose_groups(const function &code, const backend::kernel_launch &launch,
                           dispatch &work) const {
  const abi::launch_geometry &shape = launch.geometry;
  switch (launch.code->descriptor->kind) {
  case abi::kernel_kind::single_task: return;
  case abi::kernel_kind::nd_range:
    work.group = abi::spirv_group_shape(code.header, shape);
    std::ranges::copy(shape.group_count, work.group_count.begin());
    return;
  case abi::kernel_kind::range:
    work.is_group_free = m_device.traits().picks_groups;
    work.group =
        work.is_group_free
            ? sizes{padding_unit(shape.global_size[0]), 1, 1}
            : choose_group(shape.global_size, std::min(items_per_range_group, code.max_group_size),
                           m_device.properties().max_group_extent);
    for (unsigned axis = 0; axis < 3; ++axis)
      work.group_count[axis] = divide_rounding_up(shape.global_size[axis], work.group[axis]);
  }
}

// A GPU hands out local memory in steps, so a little padding can halve the groups that run at once.
std::size_t stream::local_bytes_for(const function &code,
                                    const backend::kernel_launch &launch) const {
  if (code.header.own_local_bytes == 0) return 0;
  const bool is_aligned =
      m_device.traits().is_intel_gpu && code.drivers_local_bytes % abi::local_memory_alignment == 0;
  const std::uint64_t bytes =
      abi::spirv_local_bytes(code.header, launch.geometry, launch.local_bytes, is_aligned);
  const backend::device_properties &facts = m_device.properties();
  if (const std::uint64_t all = bytes + code.drivers_local_bytes; all > facts.unit.local_bytes)
    throw backend::error(backend::failure::out_of_memory,
                         "with its group algorithms and padding, it needs " + std::to_string(all) +
                             " bytes of local memory, and " + facts.name + " has " +
                             std::to_string(facts.unit.local_bytes));
  return bytes;
}

void stream::run_in_parts(function &code, dispatch work, bool counts_groups) {
  const sizes whole = work.group_count, part = part_of(work, m_device.traits());
  sizes at{};
  for (at[2] = 0; at[2] < whole[2]; at[2] += part[2])
    for (at[1] = 0; at[1] < whole[1]; at[1] += part[1])
      for (at[0] = 0; at[0] < whole[0]; at[0] += part[0]) {
        for (unsigned axis = 0; axis < 3; ++axis) {
          work.group_count[axis] = std::min(part[axis], whole[axis] - at[axis]);
          work.parameters.first[axis] = counts_groups ? at[axis] : at[axis] * work.group[axis];
        }
        run(code, work);
      }
}

void stream::launch(const backend::kernel_launch &launch) {
  admit_command();
  const auto &loaded = static_cast<const kernel &>(*launch.code);
  const abi::kernel_descriptor &facts = *loaded.descriptor;

  dispatch work;
  work.dimensions = std::max(facts.dimensions, 1U);
  function *code = &loaded.plain();
  choose_groups(*code, launch, work);
  const bool is_plain =
      loaded.is_plain(launch) && part_of(work, m_device.traits()) == work.group_count;
  if (!is_plain) {
    code = &loaded.general();
    choose_groups(*code, launch, work);
  }
  work.local_bytes = local_bytes_for(*code, launch);

  if (reserve(m_scratch, launch.scratch_bytes)) {
    constexpr std::byte zero[1] = {};
    fill_run(m_scratch.memory.get(), zero, abi::launch_scratch_zeroed);
  }
  const failure_flags *const flag = loaded.failures;
  work.parameters = {launch.geometry, {}, m_scratch.memory.get(), flag ? flag->on_device : nullptr};

  m_pointers.clear();
  for (const abi::spirv_pointer &place : code->pointers)
    m_pointers.push_back(pointer_in(
        place.argument == abi::spirv_launch_argument ? &work.parameters : launch.closure, place));
  work.pointers = m_pointers;

  work.closure = {static_cast<const std::byte *>(launch.closure), facts.closure_size};
  if (abi::spirv_closure_is_spilled(facts.closure_size)) {
    reserve(m_closure, facts.closure_size);
    work.spilled_closure = m_closure.memory.get();
    upload(work.spilled_closure, std::exchange(work.closure, {}));
  }

  if (is_plain)
    run(*code, work);
  else
    run_in_parts(*code, work, facts.kind == abi::kernel_kind::nd_range);
  if (flag && flag->on_host != flag->on_device)
    copy_run(flag->on_host, flag->on_device, sizeof *flag->on_host);
}

} // namespace sheaf::spirv_common
