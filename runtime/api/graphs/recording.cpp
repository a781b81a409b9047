// Queues that record, and the events that they return.
#include "runtime/api/graphs/executable.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

/// The graph that is to take the group, or null. An event of a recording draws the group's queue
/// into that recording.
std::shared_ptr<graph_impl> recorder_for(handler_impl &group) {
  const graph_group *const state = group.for_graph.state.get();
  const bool has_recorded_events = state && !state->recorded_events.empty();
  if (!has_recorded_events && !group.owner.is_recording.load()) return nullptr;

  const auto lock = lock_graphs();
  if (auto own = group.owner.recorder.lock(); own || !has_recorded_events) return own;
  auto other = recorded_node::of(state->recorded_events.front().get())->graph.lock();
  if (!other || !other->is_recording())
    fail(errc::invalid, "a command cannot depend on the event of a recording that has ended. "
                        "Depend on the event of the graph's submission");
  other->check_queue("a command depends on a recorded event, but", group.owner);
  other->begin_recording(group.owner);
  return other;
}

void refuse_other_graph(const graph_impl &graph, const queue_impl &subject) {
  if (const auto recorder = subject.recorder.lock(); recorder && recorder.get() != &graph)
    fail(errc::invalid, "end_recording: the queue is recording into another graph");
}

} // namespace

bool graph_impl::is_recording() const {
  return std::ranges::any_of(queues, [](const auto &each) {
    return each.second.is_recording && !each.second.queue.expired();
  });
}

void graph_impl::check_queue(const char *what, const queue_impl &subject) const {
  if (!subject.recorder.expired())
    fail(errc::invalid, what + std::string(" the queue is recording already"));
  if (subject.within != list->within || &subject.where != &list->where)
    fail(errc::invalid,
         what + std::string(" the queue and the graph have different contexts or devices"));
}

void graph_impl::begin_recording(queue_impl &subject) {
  queue_order &order = queues[subject.work->number];
  order.queue = subject.weak_from_this();
  order.is_recording = true;
  subject.recorder = weak_from_this();
  subject.is_recording.store(true);
}

void graph_impl::end_recording(queue_impl &subject) {
  const auto found = queues.find(subject.work->number);
  if (found == queues.end() || !std::exchange(found->second.is_recording, false)) return;
  // While this graph is being destroyed, the queue may have begun to record into another.
  if (const auto recorder = subject.recorder.lock(); !recorder || recorder.get() == this) {
    subject.recorder.reset();
    subject.is_recording.store(false);
  }
  if (!is_recording()) release_buffers();
}

void graph_impl::end_recording() {
  for (auto &[number, order] : queues)
    if (const auto alive = order.queue.lock()) end_recording(*alive);
  release_buffers();
}

void graph_impl::release_buffers() {
  for (const std::weak_ptr<buffer_impl> &each : std::exchange(m_recorded_buffers, {}))
    if (const auto alive = each.lock()) --alive->recorded_uses;
}

event graph_impl::record(queue_impl &from, described_command command, core::barrier kind) {
  const std::uint64_t number = from.work->number;
  const bool is_in_order = from.properties.has_property<property::queue::in_order>();
  queue_order &order = queues[number];
  index_list before = edges_for(command);
  for (const auto &implied : {order.gate, std::exchange(order.external, std::nullopt)})
    if (implied) before.push_back(*implied);
  if (kind == core::barrier::after_everything)
    for (const std::uint32_t earlier : std::exchange(order.unfenced, {}))
      if (std::ranges::none_of(list->nodes[earlier].after,
                               [&](auto later) { return list->nodes[later].queue == number; }))
        before.push_back(earlier);

  if (order.is_recording)
    for (const graph_buffer &each : command.original->buffers)
      if (const auto buffer = each.buffer.lock()) {
        const std::shared_ptr<buffer_impl> &whole = buffer->parent ? buffer->parent : buffer;
        m_recorded_buffers.push_back(whole);
        ++whole->recorded_uses;
      }

  auto choice = std::make_shared<command_choice>();
  choice->commands.push_back(std::move(command));
  node_impl &added = add(std::move(choice), before);
  added.queue = number;
  if (is_in_order || kind != core::barrier::none) order.gate = added.index;
  if (!is_in_order) order.unfenced.push_back(added.index);
  return event_of(added.index);
}

event graph_impl::event_of(std::uint32_t index) {
  core::command_ref made = core::command::make(&list->where, nullptr);
  made->native = std::make_shared<recorded_node>(recorded_node{weak_from_this(), index});
  made->start_as(core::command::done | core::command::is_recorded);
  return event_access::make(std::move(made));
}

void graph_group_holder::deleter::operator()(graph_group *state) const noexcept { delete state; }

graph_group &graph_group_holder::make() {
  if (!state) state.reset(new graph_group);
  return *state;
}

void depend_on_recorded(handler_impl &group, core::command_ref recorded) {
  group.for_graph.make().recorded_events.push_back(std::move(recorded));
}

std::optional<event> submit_with_graphs(handler_impl &group) {
  const graph_group *const state = group.for_graph.state.get();
  if (state && state->result) {
    *state->result = state->result_for->take(group);
    return event();
  }
  if (const std::shared_ptr<graph_impl> graph = recorder_for(group)) {
    described_command command = graph->take(group);
    const auto lock = lock_graphs();
    return graph->record(group.owner, std::move(command), group.barrier);
  }
  if (state && state->executable) return state->executable->submit(group);
  return std::nullopt;
}

void fail_for_recorded(const char *what) {
  fail(errc::invalid, what + std::string(": the event belongs to a command that was recorded "
                                         "into a graph. Use the event of the graph's submission"));
}

std::optional<event> last_recorded_event(queue_impl &recording) {
  const auto lock = lock_graphs();
  const auto graph = recording.recorder.lock();
  if (!graph) return std::nullopt;
  const graph_impl::queue_order &order = graph->queues[recording.work->number];
  const std::optional<std::uint32_t> last = order.external ? order.external : order.gate;
  return last ? std::optional(graph->event_of(*last)) : std::nullopt;
}

void follow_recorded_event(queue_impl &recording, const core::command &external) {
  const auto lock = lock_graphs();
  const auto graph = recording.recorder.lock();
  const recorded_node *const earlier = recorded_node::of(&external);
  if (!graph || !earlier || earlier->graph.lock() != graph)
    fail(errc::invalid, "ext_oneapi_set_external_event: a recording queue takes only events of its "
                        "own graph, and no other queue takes those");
  graph->queues[recording.work->number].external = earlier->index;
}

} // namespace detail

ext::oneapi::experimental::queue_state queue::ext_oneapi_get_state() const {
  using enum ext::oneapi::experimental::queue_state;
  return m_impl->is_recording.load() ? recording : executing;
}

detail::modifiable_graph queue::ext_oneapi_get_graph() const {
  const auto lock = detail::lock_graphs();
  auto graph = m_impl->recorder.lock();
  if (!graph) detail::fail(errc::invalid, "ext_oneapi_get_graph: the queue is not recording");
  return detail::impl_access::make<detail::modifiable_graph>(std::move(graph));
}

namespace ext::oneapi::experimental {

using sycl::detail::impl_access;
using sycl::detail::lock_graphs;

void command_graph<>::begin_recording(const queue &recorded, const property_list &properties) {
  begin_recording(std::vector{recorded}, properties);
}

void command_graph<>::begin_recording(const std::vector<queue> &recorded, const property_list &) {
  const auto lock = lock_graphs();
  for (const queue &each : recorded)
    m_impl->check_queue("begin_recording:", *impl_access::get(each));
  for (const queue &each : recorded) m_impl->begin_recording(*impl_access::get(each));
}

void command_graph<>::end_recording() {
  const auto lock = lock_graphs();
  m_impl->end_recording();
}

void command_graph<>::end_recording(const queue &recorded) { end_recording(std::vector{recorded}); }

void command_graph<>::end_recording(const std::vector<queue> &recorded) {
  const auto lock = lock_graphs();
  for (const queue &each : recorded)
    sycl::detail::refuse_other_graph(*m_impl, *impl_access::get(each));
  for (const queue &each : recorded) m_impl->end_recording(*impl_access::get(each));
}

} // namespace ext::oneapi::experimental
} // namespace sycl
