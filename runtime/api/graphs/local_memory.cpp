// Dynamic local memory. Each version of a kernel has these blocks behind its fixed local memory.
#include "runtime/api/graphs/commands.hpp"

#include <algorithm>

namespace sycl::detail {

struct local_memory_impl {
  local_memory_placer place;
  std::size_t element_bytes;
  std::array<std::size_t, 3> extent{1, 1, 1};
};

namespace {

std::vector<local_memory_binding> &bindings_of(handler_impl &group) {
  graph_group *const state = group.for_graph.state.get();
  if (!state || !state->result)
    fail(errc::invalid, "only a command group that is given to command_graph::add can use dynamic "
                        "local memory");
  return state->local_memory;
}

local_memory_binding &binding_for(handler_impl &group,
                                  const std::shared_ptr<local_memory_impl> &subject) {
  std::vector<local_memory_binding> &all = bindings_of(group);
  const auto found = std::ranges::find(all, subject, &local_memory_binding::memory);
  return found != all.end() ? *found : all.emplace_back(local_memory_binding{subject});
}

} // namespace

std::shared_ptr<local_memory_impl> make_local_memory(local_memory_placer place,
                                                     std::size_t element_bytes) {
  return std::make_shared<local_memory_impl>(local_memory_impl{place, element_bytes});
}

void resize_local_memory(local_memory_impl &subject, const std::size_t *extent, int dimensions) {
  const auto lock = lock_graphs();
  std::copy_n(extent, dimensions, subject.extent.begin());
}

void note_copied_local_memory(const std::shared_ptr<local_memory_impl> &subject, void *block) {
  handler_impl *const group = handler_impl::copying();
  if (!group || !subject) return;
  local_memory_binding &binding = binding_for(*group, subject);
  group->holds_local_accessor = true;
  const sheaf::backend::kernel_launch *const launch = launch_of(*group->work);
  if (!launch) return;
  // A copy outside the closure is a temporary in some copy constructor.
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(launch->closure);
  if (offset < launch->code->descriptor->closure_size) binding.offsets.push_back(offset);
}

void pass_dynamic_local_memory(handler &group, int index,
                               const std::shared_ptr<local_memory_impl> &subject) {
  if (index < 0) fail(errc::kernel_argument, "set_arg: an index cannot be negative");
  if (!subject) fail(errc::kernel_argument, "set_arg: the local memory was default-constructed");
  binding_for(handler_impl::of(group), subject).indices.push_back(index);
}

void place_local_memory(const local_memory_binding &binding, handler &group, std::byte *closure) {
  if (binding.offsets.empty()) return;
  // All copies in one closure are the same block.
  handler_impl &state = handler_impl::of(group);
  const std::size_t bytes_before = state.local_bytes;
  const core::checked_group checked_before = state.make_checked();
  for (const std::size_t offset : binding.offsets) {
    state.local_bytes = bytes_before;
    state.make_checked() = checked_before;
    binding.memory->place(closure + offset, binding.memory->extent.data(), group);
  }
}

std::size_t size_of(const local_memory_impl &subject) {
  std::size_t bytes = subject.element_bytes;
  for (const std::size_t count : subject.extent) bytes = bytes_of(count, bytes);
  return bytes;
}

} // namespace sycl::detail
