#include "runtime/backends/cuda/launch_plan.hpp"

namespace sheaf::cuda {
namespace {

/// Intel's drivers round local memory up, so programs that were written there run a little past the
/// end of theirs unnoticed. Here that would lose the device.
constexpr unsigned slack_bytes = 256;
/// For a launch that has a multiprocessor for each block, and so no occupancy to lose.
constexpr unsigned ample_slack_bytes = 4096;

launch_plan choose_entry(program &code, abi::kernel_kind kind, const backend::kernel_launch &launch,
                         unsigned multiprocessors) {
  const abi::launch_geometry &shape = launch.geometry;
  if (kind == abi::kernel_kind::single_task) return {&code.function_for(false, 1), {1, 1, 1}};
  const bool wide = needs_wide_entry(shape);
  if (kind == abi::kernel_kind::range) {
    const function &entry = code.function_for(wide, 1);
    return {&entry, choose_block(shape.global_size, entry.best_threads, multiprocessors)};
  }
  dimensions block{};
  std::copy_n(shape.local_size, block.size(), block.begin());
  return {&code.function_for(wide, block[0] * block[1] * block[2]), block};
}

/// Whether as many blocks fit on a multiprocessor with the slack as without it.
bool has_room_for_slack(const launch_plan &plan, const backend::device_properties &card) {
  constexpr std::size_t granule = 128;
  const std::size_t most_bytes = plan.code->max_dynamic_shared_bytes;
  const std::size_t fixed_bytes =
      card.local_memory_bytes - most_bytes + card.unit.reserved_local_bytes;
  const std::size_t most_blocks =
      std::min(card.unit.groups, card.unit.items / (plan.block[0] * plan.block[1] * plan.block[2]));
  const auto blocks_with = [&](std::size_t bytes) {
    return std::min<std::size_t>(most_blocks,
                                 card.unit.local_bytes / round_up(fixed_bytes + bytes, granule));
  };
  const std::size_t padded = plan.shared_bytes + slack_bytes;
  return padded <= most_bytes && blocks_with(padded) == blocks_with(plan.shared_bytes);
}

unsigned choose_slack(const launch_plan &plan, const abi::launch_geometry &shape,
                      const backend::device_properties &card) {
  const auto &[x, y, z] = shape.group_count;
  if (x * y * z <= card.compute_units)
    return std::min<std::size_t>(ample_slack_bytes,
                                 plan.code->max_dynamic_shared_bytes - plan.shared_bytes);
  return has_room_for_slack(plan, card) ? slack_bytes : 0;
}

void stack_groups(launch_plan &plan, unsigned sub_group_size, unsigned multiprocessors) {
  const unsigned items = plan.block[0] * plan.block[1];
  if (plan.block[2] != 1 || sub_group_size == 0 || items % sub_group_size != 0) return;
  const auto &[x, y, z] = plan.parameters.group_count;
  // A small launch keeps blocks enough to reach every multiprocessor.
  for (unsigned more = 2;
       items * more <= std::min(abi::ptx_stacked_threads, plan.code->max_threads) &&
       x % more == 0 && x / more * y * z >= 2ULL * multiprocessors;
       more *= 2)
    plan.block[2] = plan.stacked_groups = more;
}

} // namespace

bool is_one_plain_call(const backend::kernel_launch &launch) {
  const auto &code = static_cast<const kernel &>(*launch.code);
  const abi::kernel_descriptor &facts = *code.descriptor;
  const auto &most_groups = facts.kind == abi::kernel_kind::nd_range ? launch.geometry.group_count
                                                                     : launch.geometry.global_size;
  return !code.prints() && !launch.is_cooperative &&
         std::ranges::equal(most_groups, max_grid, std::less_equal<>()) &&
         !abi::ptx_closure_is_spilled(facts.closure_size, facts.closure_alignment);
}

launch_plan plan_launch(program &code, const backend::kernel_launch &launch,
                        const backend::device_properties &card) {
  const abi::launch_geometry &shape = launch.geometry;
  const ptx_image &image = code.image();
  launch_plan plan = choose_entry(code, launch.code->descriptor->kind, launch, card.compute_units);

  const std::size_t shared_bytes = image.reserved_bytes + launch.local_bytes;
  if (shared_bytes > plan.code->max_dynamic_shared_bytes)
    throw backend::error(backend::failure::invalid_launch,
                         "the kernel needs " + std::to_string(shared_bytes) +
                             " bytes of local memory besides its fixed variables, which leave " +
                             std::to_string(plan.code->max_dynamic_shared_bytes));
  plan.shared_bytes = static_cast<unsigned>(shared_bytes);
  if (launch.local_bytes != 0 && !launch.is_cooperative)
    plan.shared_bytes += choose_slack(plan, shape, card);

  abi::ptx_launch &parameters = plan.parameters;
  for (unsigned axis = 0; axis < 3; ++axis) {
    parameters.global_size[axis] = shape.global_size[axis];
    parameters.global_offset[axis] = shape.global_offset[axis];
    parameters.group_count[axis] = divide_rounding_up(shape.global_size[axis], plan.block[axis]);
  }
  if (image.is_coarse && !needs_wide_entry(shape))
    parameters.group_count[0] =
        divide_rounding_up(parameters.group_count[0], abi::ptx_items_per_thread);
  if (image.stacks_groups && !needs_wide_entry(shape) && !launch.is_cooperative)
    stack_groups(plan, launch.code->descriptor->required_sub_group_size, card.compute_units);
  return plan;
}

} // namespace sheaf::cuda
