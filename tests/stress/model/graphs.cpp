// Neighbouring commands of a program as one graph. The graph is ordered at least as strictly as
// its commands were, so the program's results stay the same.
#include "tests/stress/model/commands.hpp"

#include <algorithm>

namespace model {
namespace {

namespace graphs = sycl::ext::oneapi::experimental;

template <class Holds> bool any_store(const program &whole, const step &next, const Holds &holds) {
  return (next.to && holds(whole.stores[next.to->store])) ||
         (next.from && holds(whole.stores[next.from->store]));
}

/// A graph can use no buffer that is written back.
bool suits_graph(const program &whole, const step &next) {
  return next.is_command() && next.what != action::barrier &&
         !any_store(whole, next,
                    [](const store &used) { return used.kind == memory::buffer_on_host_data; });
}

/// Calls `add(describe, earlier)` for each command, with what it returned for those in `earlier`.
template <class Handle, class Add>
void add_each(step_context context, std::size_t length, const token &kept, const Add &add) {
  const std::size_t first = context.number;
  std::vector<Handle> added;
  for (; context.number < first + length; ++context.number) {
    std::vector<Handle> earlier;
    for (const std::size_t event : context.get().events)
      if (event >= first) earlier.push_back(added[event - first]);
    added.push_back(
        add([&](sycl::handler &group) { describe_command(group, context, kept); }, earlier));
  }
}

void record(graphs::command_graph<> &graph, const sycl::queue &like, const step_context &context,
            std::size_t length, const token &kept) {
  // Other threads go on submitting to the program's queue.
  sycl::queue own(like.get_context(), like.get_device(),
                  like.is_in_order() ? sycl::property_list(sycl::property::queue::in_order())
                                     : sycl::property_list());
  graph.begin_recording(own);
  add_each<sycl::event>(context, length, kept, [&](const auto &describe, const auto &earlier) {
    return own.submit([&](sycl::handler &group) {
      group.depends_on(earlier);
      describe(group);
    });
  });
  graph.end_recording();
}

void build(graphs::command_graph<> &graph, bool is_in_order, const step_context &context,
           std::size_t length, const token &kept) {
  const graphs::property::node::depends_on_all_leaves last;
  add_each<graphs::node>(context, length, kept, [&](const auto &describe, const auto &earlier) {
    graphs::node added = is_in_order ? graph.add(describe, last) : graph.add(describe);
    for (const graphs::node &each : earlier) graph.make_edge(each, added);
    return added;
  });
}

} // namespace

std::size_t graph_length(const program &whole, std::size_t first) {
  const step &start = whole.steps[first];
  // More order than the program asks for could hide its race.
  if (whole.race || whole.seed % 3 != 0 || start.salt % 4 == 0) return 0;
  const auto rest = std::span(whole.steps).subspan(first);
  return std::ranges::find_if_not(rest,
                                  [&](const step &next) {
                                    return next.thread == start.thread &&
                                           next.queue == start.queue && suits_graph(whole, next);
                                  }) -
         rest.begin();
}

sycl::event submit_graph(sycl::queue &queue, const std::vector<sycl::event> &after,
                         step_context context, std::size_t length, const token &kept) {
  const program &whole = context.whole;
  const std::uint8_t salt = context.get().salt;
  std::vector<byte_buffer> sub_buffers;
  context.kept_buffers = &sub_buffers;
  // A recording would refuse the host accessors of other threads.
  const bool may_record =
      whole.threads == 1 ||
      std::ranges::none_of(
          std::span(whole.steps).subspan(context.number, length),
          [&](const step &next) { return any_store(whole, next, std::mem_fn(&store::is_buffer)); });

  graphs::command_graph graph(queue, graphs::property::graph::assume_buffer_outlives_graph());
  if (may_record && (salt & 4) != 0)
    record(graph, queue, context, length, kept);
  else
    build(graph, queue.is_in_order(), context, length, kept);
  if ((salt & 8) == 0) return queue.ext_oneapi_graph(graph.finalize(), after);

  graphs::command_graph outer(queue);
  outer.add([&](sycl::handler &group) { group.ext_oneapi_graph(graph.finalize()); });
  return queue.ext_oneapi_graph(outer.finalize(), after);
}

} // namespace model
