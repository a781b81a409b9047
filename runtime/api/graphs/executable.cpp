#include "runtime/api/graphs/executable.hpp"

#include "runtime/core/hooks.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

std::vector<graph_step> snapshot_all(node_list &source) {
  const auto lock = lock_graphs();
  std::vector<graph_step> all;
  all.reserve(source.nodes.size());
  for (const node_impl &each : source.nodes) all.push_back(source.snapshot(each.index));
  return all;
}

/// Where the driver has graphs, a native command is called now, and never again.
void record_native_commands(std::vector<graph_step> &nodes, device_impl &where) {
  for (graph_step &each : nodes)
    if (auto recorded = record_native_command(each.command->work, where)) {
      auto command = std::make_shared<graph_command>(*each.command);
      command->work = std::move(recorded);
      each.command = std::move(command);
    }
}

void check_same_shape(const std::vector<graph_step> &own, const std::vector<graph_step> &given) {
  if (own.size() != given.size())
    fail(errc::invalid, "update: the executable graph has " + std::to_string(own.size()) +
                            " nodes, and the source has " + std::to_string(given.size()));
  for (std::size_t index = 0; index < own.size(); ++index) {
    const graph_command &before = *own[index].command, &after = *given[index].command;
    const auto refuse = [&](const std::string &why) {
      fail(errc::invalid, "update: node " + std::to_string(index) + " of the source " + why);
    };
    using enum node_type;
    if (after.type != kernel && after.type != host_task && after.type != empty &&
        after.type != ext_oneapi_barrier)
      refuse(std::string("has the type ") + name_of(after.type) +
             ", and only kernels, host tasks, barriers and empty nodes can be updated");
    if (after.type != before.type)
      refuse(std::string("has the type ") + name_of(after.type) + ", and the executable graph's " +
             name_of(before.type));
    if (after.type == kernel && std::string_view(after.work->name) != before.work->name)
      refuse("is " + after.work->describe() + ", and the executable graph has " +
             before.work->describe());
    if (!std::ranges::is_permutation(own[index].after, given[index].after))
      refuse("depends on other nodes than the executable graph's");
  }
}

} // namespace

executable_impl::executable_impl(node_list &source, const property_list &properties)
    : within(source.within), where(source.where),
      m_is_updatable(properties.has_property<graph_api::property::graph::updatable>()),
      m_is_profiled(properties.has_property<graph_api::property::graph::enable_profiling>()),
      m_origin(source.number), m_nodes(snapshot_all(source)) {
  refuse_after_fork();
  record_native_commands(m_nodes, where);
  m_version = make_version(m_nodes, where, nullptr);
  // Programs finalize an updatable graph anew whenever an update fails, which may be every time.
  if (!m_is_updatable && !are_graphs_expanded()) translating([&] { m_version.plan->prepare(); });
}

void executable_impl::require_updatable() const {
  if (!m_is_updatable)
    fail(errc::invalid, "update: the graph was finalized without property::graph::updatable");
}

void executable_impl::update(node_list &source) {
  require_updatable();
  if (source.within != within || &source.where != &where)
    fail(errc::invalid, "update: the two graphs have different contexts or devices");
  std::vector<graph_step> given = snapshot_all(source);
  const std::lock_guard lock(m_mutex);
  check_same_shape(m_nodes, given);
  m_nodes.swap(given);
  m_latest_source = source.number;
  m_is_version_outdated = true;
}

void executable_impl::update(std::span<const graph_api::node> changed) {
  require_updatable();
  std::vector<std::shared_ptr<const graph_command>> commands;
  for (const graph_api::node &each : changed) {
    const node_impl &subject = *impl_access::get(each);
    const auto lock = lock_graphs();
    commands.push_back(subject.home.snapshot(subject.index).command);
  }

  const std::lock_guard lock(m_mutex);
  for (const graph_api::node &each : changed) {
    const node_impl &subject = *impl_access::get(each);
    const std::uint64_t home = subject.home.number;
    if ((home != m_origin && home != m_latest_source) || subject.index >= m_nodes.size())
      fail(errc::invalid, "update: the node is not part of this executable graph");
  }
  for (std::size_t index = 0; index < changed.size(); ++index)
    if (const node_type type = commands[index]->type;
        type == node_type::kernel || type == node_type::host_task)
      m_nodes[impl_access::get(changed[index])->index].command.swap(commands[index]);
  m_is_version_outdated = true;
}

const graph_version &executable_impl::current() {
  if (m_is_version_outdated) m_version = make_version(m_nodes, where, m_version.plan.get());
  m_is_version_outdated = false;
  return m_version;
}

std::shared_ptr<const std::vector<graph_step>> executable_impl::steps() {
  const std::lock_guard lock(m_mutex);
  return current().steps;
}

std::shared_ptr<const std::vector<graph_step>> steps_of(executable_impl &graph) {
  return graph.steps();
}

core::command_ref executable_impl::admit(handler_impl &group) {
  core::queue &target = *group.owner.work;
  const graph_version &version = current();
  // An in-order queue keeps the order by itself, and a reference to the last submission would cost
  // that command a driver event.
  const bool is_in_line = m_last_queue == target.number &&
                          group.owner.properties.has_property<property::queue::in_order>();
  if (m_last && !is_in_line) group.dependencies.push_back({m_last, core::need::order});
  group.work = core::replay_plan::submission(version.plan, target);

  sheaf::recycled_vector<core::buffer_use> uses;
  for (const handler_impl::requirement &each : group.requirements)
    uses.push_back(each.buffer->use(each.space, each.flags));
  for (const graph_buffer &each : version.buffers) {
    // The group keeps the buffer until the command has started.
    group.requirements.push_back({each.lock(), each.identity, 0, each.use.space, {}});
    uses.push_back(each.use);
  }

  if (is_in_line) m_last = {};
  try {
    return core::buffer_storage::admit(target, group.work, uses, group.dependencies,
                                       core::barrier::none);
  } catch (const std::exception &) {
    if (is_in_line) m_last = target.last();
    throw;
  }
}

event executable_impl::submit(handler_impl &group) {
  std::vector<admitted_part> parts;
  core::command_ref whole;
  const auto admit_in_order = [&] {
    const std::lock_guard lock(m_mutex);
    if (are_graphs_expanded()) {
      if (m_last) group.dependencies.push_back({m_last, core::need::order});
      whole = admit_expanded(group, current(), parts);
    } else {
      whole = admit(group);
    }
    if (!m_is_profiled && whole->times) whole->add_state(core::command::hides_times);
    m_last = whole;
    m_last_queue = group.owner.work->number;
  };
  const auto start_parts = [&] {
    for (const auto &[owner, part] : parts) owner->start(part);
  };
  try {
    translating(admit_in_order);
  } catch (const std::exception &) {
    start_parts();
    throw;
  }
  start_parts();
  group.owner.work->start(whole);
  core::hooks::tell<&core::hook::after_submission>();
  return event_access::make(std::move(whole), std::move(group.dependencies));
}

} // namespace detail

void handler::ext_oneapi_graph(const detail::executable_graph &graph) {
  detail::handler_impl &group = detail::handler_impl::of(*this);
  const std::shared_ptr<detail::executable_impl> &impl = detail::impl_access::get(graph);
  if (impl->within != group.owner.within || &impl->where != &group.owner.where)
    detail::fail(errc::invalid,
                 "ext_oneapi_graph: the graph was made for another context or device");
  auto placeholder = std::make_unique<sheaf::core::no_operation>();
  placeholder->name = "graph";
  group.set_work(std::move(placeholder), detail::node_type::subgraph);
  group.for_graph.make().executable = impl;
}

namespace ext::oneapi::experimental {

using executable = command_graph<graph_state::executable>;

executable command_graph<>::finalize(const property_list &properties) const {
  return sycl::detail::impl_access::make<executable>(
      std::make_shared<sycl::detail::executable_impl>(*m_impl->list, properties));
}

std::size_t executable::get_required_mem_size() const {
  const auto steps = m_impl->steps();
  std::size_t bytes = 0;
  for (const sycl::detail::graph_step &each : *steps) bytes += each.command->work->allocated_bytes;
  return bytes;
}

void executable::update(const command_graph<> &source) {
  m_impl->update(*sycl::detail::impl_access::get(source)->list);
}
void executable::update(const node &changed) { m_impl->update(std::span(&changed, 1)); }
void executable::update(const std::vector<node> &changed) { m_impl->update(changed); }

} // namespace ext::oneapi::experimental
} // namespace sycl
