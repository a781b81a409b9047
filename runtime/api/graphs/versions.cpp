// Turns a graph's nodes into a plan that runs as one command.
#include "runtime/api/graphs/executable.hpp"
#include "runtime/core/memory_operations.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace sycl::detail {
namespace {

/// The order in which the nodes were added, as far as their edges allow.
index_list running_order(const std::vector<graph_step> &nodes) {
  index_list order(nodes.size());
  std::iota(order.begin(), order.end(), 0U);
  if (std::ranges::all_of(order, [&](std::uint32_t index) {
        return std::ranges::all_of(nodes[index].after, [&](auto before) { return before < index; });
      }))
    return order;

  std::vector<index_list> followers(nodes.size());
  std::vector<std::size_t> unmet(nodes.size());
  std::priority_queue<std::uint32_t, index_list, std::greater<>> ready;
  for (const std::uint32_t index : order) {
    for (const std::uint32_t before : nodes[index].after) followers[before].push_back(index);
    unmet[index] = nodes[index].after.size();
    if (unmet[index] == 0) ready.push(index);
  }
  for (order.clear(); !ready.empty();) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::uint32_t later : followers[order.back()])
      if (--unmet[later] == 0) ready.push(later);
  }
  if (order.size() != nodes.size()) fail(errc::invalid, "finalize: the graph has a cycle");
  return order;
}

std::uint32_t append(std::vector<graph_step> &steps, graph_step step) {
  steps.push_back(std::move(step));
  return static_cast<std::uint32_t>(steps.size() - 1);
}

/// Appends a sub-graph between two empty steps, and returns the second.
std::uint32_t append_sub_graph(std::vector<graph_step> &steps, const std::vector<graph_step> &inner,
                               index_list after) {
  auto empty = std::make_shared<graph_command>();
  empty->work = std::make_shared<core::no_operation>();
  const std::uint32_t start = append(steps, {empty, std::move(after)});
  std::vector<bool> is_followed(inner.size());
  for (graph_step step : inner) {
    for (std::uint32_t &before : step.after) {
      is_followed[before] = true;
      before += start + 1;
    }
    if (step.after.empty()) step.after = {start};
    append(steps, std::move(step));
  }
  index_list leaves;
  for (std::uint32_t index = 0; index < inner.size(); ++index)
    if (!is_followed[index]) leaves.push_back(start + 1 + index);
  return leaves.empty() ? start : append(steps, {empty, std::move(leaves)});
}

std::vector<graph_step> flatten(const std::vector<graph_step> &nodes) {
  std::vector<graph_step> steps;
  steps.reserve(nodes.size());
  index_list end_of(nodes.size());
  for (const std::uint32_t index : running_order(nodes)) {
    graph_step step = nodes[index];
    for (std::uint32_t &before : step.after) before = end_of[before];
    end_of[index] = step.command->steps
                        ? append_sub_graph(steps, *step.command->steps, std::move(step.after))
                        : append(steps, std::move(step));
  }
  return steps;
}

/// The scheduler moves a buffer only between commands. So if a graph writes a buffer and uses it
/// both on the host and on the device, the contents stay on the device, and the graph makes its own
/// copies for the host. Returns the buffers of that kind.
std::set<const core::buffer_storage *> find_shuttled(const std::vector<graph_step> &steps) {
  struct usage {
    bool on_host = false, on_device = false, writes = false;
  };
  std::map<const core::buffer_storage *, usage> all;
  for (const graph_step &step : steps)
    for (const graph_buffer &each : step.command->buffers) {
      usage &own = all[each.use.storage];
      (each.use.space ? own.on_device : own.on_host) = true;
      own.writes |= each.use.writes;
    }
  std::set<const core::buffer_storage *> found;
  for (const auto &[storage, own] : all)
    if (own.on_host && own.on_device && own.writes) found.insert(storage);
  return found;
}

class version_builder {
public:
  version_builder(const std::vector<graph_step> &steps, device_impl &where)
      : m_where(where), m_shuttled(find_shuttled(steps)) {
    m_ends.reserve(steps.size());
    planned.reserve(steps.size());
    for (const graph_step &step : steps) add(step);
  }

  std::vector<core::replay_step> planned;
  std::vector<graph_buffer> buffers;

private:
  void add(const graph_step &step) {
    index_list after = step.after;
    for (std::uint32_t &before : after) before = m_ends[before];
    const auto append_work = [&](std::shared_ptr<core::operation> work) {
      planned.push_back({std::move(work), std::move(after)});
      after = {static_cast<std::uint32_t>(planned.size() - 1)};
    };

    std::vector<sheaf::backend::strided_copy> inputs, results;
    for (graph_buffer each : step.command->buffers) {
      if (m_shuttled.contains(each.use.storage)) {
        if (!each.use.space) plan_copies(each, inputs, results);
        // Even a reader overwrites the host's copy, so nobody else may use the buffer meanwhile.
        each.use.space = &m_where;
        each.use.writes = true;
      }
      note_use(std::move(each));
    }
    if (!inputs.empty()) append_work(core::make_copy(m_where, inputs));
    append_work(step.command->work);
    if (!results.empty()) append_work(core::make_copy(m_where, results));
    m_ends.push_back(after.front());
  }

  void plan_copies(const graph_buffer &on_host, std::vector<sheaf::backend::strided_copy> &inputs,
                   std::vector<sheaf::backend::strided_copy> &results) {
    const std::shared_ptr<buffer_impl> buffer = on_host.lock();
    const auto host = buffer->memory_in(nullptr), device = buffer->memory_in(&m_where);
    if (!on_host.use.discards) inputs.push_back({host, device, {buffer->bytes}});
    if (on_host.use.writes) results.push_back({device, host, {buffer->bytes}});
  }

  /// A buffer's first use decides whether the graph needs its old contents.
  void note_use(graph_buffer next) {
    const core::buffer_use &use = next.use;
    const auto [known, is_first] =
        m_listed.try_emplace({use.storage, use.first, use.last, use.space}, buffers.size());
    if (is_first)
      buffers.push_back(std::move(next));
    else
      buffers[known->second].use.writes |= use.writes;
  }

  device_impl &m_where;
  const std::set<const core::buffer_storage *> m_shuttled;
  /// The planned step at which each of the graph's steps ends.
  index_list m_ends;
  std::map<std::tuple<const void *, std::size_t, std::size_t, const void *>, std::size_t> m_listed;
};

} // namespace

graph_version make_version(const std::vector<graph_step> &nodes, device_impl &where,
                           const core::replay_plan *earlier) {
  auto steps = std::make_shared<const std::vector<graph_step>>(flatten(nodes));
  return translating([&] {
    version_builder built(*steps, where);
    return graph_version{
        steps, std::move(built.buffers),
        std::make_shared<const core::replay_plan>(where, std::move(built.planned), earlier)};
  });
}

} // namespace sycl::detail
