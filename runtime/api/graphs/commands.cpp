#include "runtime/api/graphs/commands.hpp"

#include "runtime/core/hooks.hpp"
#include "runtime/core/scheduler.hpp"
#include "support/process_wide.hpp"

namespace sycl::detail {
namespace {

struct graph_mutex : std::recursive_mutex, sheaf::process_wide<graph_mutex> {};

void check_group(const handler_impl &group, bool may_use_buffers) {
  if (!group.kind)
    fail(errc::feature_not_supported,
         group.work->describe() + " cannot be part of a graph: graphs hold kernels, copies, fills, "
                                  "host tasks, native commands and asynchronous allocations");
  if (group.follows_event)
    fail(errc::invalid, "a command in a graph can depend only on events that were recorded into "
                        "the same graph. Let the graph's submission depend on any other event");
  for (const handler_impl::requirement &each : group.requirements) {
    if (each.buffer->is_runtimes_own) continue;
    if (!may_use_buffers)
      fail(errc::invalid, "a graph can use buffers only if it was made with "
                          "property::graph::assume_buffer_outlives_graph");
    check_buffer_for_graph(*each.buffer);
  }
}

/// The runtime's own dependencies, such as the first copy of a device_global, come only once.
void meet_dependencies(const core::dependency_list &dependencies) {
  for (const core::dependency &earlier : dependencies) {
    translating([&] { core::wait_for(*earlier.on); });
    core::hooks::tell<&core::hook::saw_complete>(*earlier.on);
    if (const core::fault cause = earlier.on->failure()) throw translate(*cause);
  }
}

} // namespace

std::unique_lock<std::recursive_mutex> lock_graphs() {
  return std::unique_lock<std::recursive_mutex>(graph_mutex::get());
}

std::shared_ptr<buffer_impl> graph_buffer::lock() const {
  std::shared_ptr<buffer_impl> alive = buffer.lock();
  if (!alive) fail(errc::invalid, "a buffer that the graph uses has been destroyed");
  return alive;
}

void check_buffer_for_graph(buffer_impl &buffer) {
  if (buffer.has_final_data() || (buffer.parent && buffer.parent->has_final_data()))
    fail(errc::invalid, "a graph cannot use a buffer that is written back when it is destroyed. "
                        "Call set_write_back(false) on the buffer first");
}

described_command take_command(handler_impl &group, bool may_use_buffers) {
  check_group(group, may_use_buffers);
  meet_dependencies(group.dependencies);

  described_command result;
  auto command = std::make_shared<graph_command>();
  if (graph_group *const state = group.for_graph.state.get()) {
    result.bindings = std::move(state->bindings);
    result.local_memory = std::move(state->local_memory);
    locate_parameters(group, result);
    if (state->executable) command->steps = steps_of(*state->executable);
  }
  if (group.wrap_work) group.wrap_work(group.work);
  hold_user_mutexes(group);

  command->type = group.kind.value_or(node_type::empty);
  command->work = std::move(group.work);
  if (group.checked) command->checked = *group.checked;
  for (const handler_impl::requirement &each : group.requirements)
    command->buffers.push_back(
        {each.buffer, each.identity, each.buffer->use(each.space, each.flags)});
  if (command->steps)
    for (const graph_step &step : *command->steps)
      std::ranges::copy(step.command->buffers, std::back_inserter(command->buffers));
  result.original = std::move(command);
  return result;
}

const char *name_of(node_type type) {
  static constexpr const char *names[] = {"empty",     "subgraph",       "kernel",
                                          "memcpy",    "memset",         "memfill",
                                          "prefetch",  "memadvise",      "ext_oneapi_barrier",
                                          "host_task", "native_command", "async_malloc",
                                          "async_free"};
  static_assert(std::size(names) == static_cast<std::size_t>(node_type::async_free) + 1);
  return names[static_cast<std::size_t>(type)];
}

} // namespace sycl::detail
