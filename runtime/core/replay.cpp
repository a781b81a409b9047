#include "runtime/core/replay.hpp"

#include "runtime/core/hooks.hpp"
#include "runtime/core/scheduler.hpp"
#include "support/system/recycled.hpp"

#include <algorithm>

namespace sheaf::core {
namespace {

using index_list = std::vector<std::uint32_t>;

/// An empty step hands its edges on. Beyond this many, a node that joins them is cheaper.
constexpr std::size_t most_edges_handed_on = 4;

bool is_on_stream(const replay_step &step) {
  return step.work->runs_on == operation::place::stream;
}

/// Appends one step's work, in a chain behind `after`. Returns the nodes at which the step ends.
index_list append_nodes(std::vector<backend::graph_node> &nodes,
                        std::vector<backend::graph_work> &work, index_list after) {
  std::ranges::sort(after);
  after.erase(std::ranges::unique(after).begin(), after.end());
  if (work.empty() && after.size() > most_edges_handed_on) work.emplace_back();
  for (const backend::graph_work &each : work) {
    nodes.push_back({each, std::move(after)});
    after = {static_cast<std::uint32_t>(nodes.size() - 1)};
  }
  return after;
}

/// Null if the driver refuses. Its graphs only save time, so the work then goes on the stream.
std::unique_ptr<backend::graph> update_or_make(backend::graph_maker &maker,
                                               std::unique_ptr<backend::graph> earlier,
                                               std::span<const backend::graph_node> nodes) {
  try {
    return earlier && earlier->update(nodes) ? std::move(earlier) : maker.make(nodes);
  } catch (const backend::error &problem) {
    if (problem.kind() == backend::failure::device_lost) throw;
    return nullptr;
  }
}

} // namespace

/// What the versions of one graph share. The order of their submissions guards it.
struct replay_plan::resources {
  std::atomic<std::uint64_t> versions = 0;
  /// The version that `graphs` hold, or zero.
  std::uint64_t loaded = 0;
  bool wants_graphs = false;
  std::vector<std::unique_ptr<backend::graph>> graphs;
  /// Lends a timeline to a graph with host work. It has no mailbox, since the graph's own command
  /// reports each failure.
  std::optional<queue> lender;
};

class replay_plan::replay_operation final : public operation, public recycled<replay_operation> {
public:
  replay_operation(std::shared_ptr<const replay_plan> plan, const queue &owner)
      : m_plan(std::move(plan)), m_errors(owner.errors) {
    name = "graph";
    bytes = m_plan->m_bytes;
    runs_on = m_plan->m_needs_host ? place::host_thread : place::stream;
    is_up_to_user = m_plan->m_is_up_to_user;
    has_user_objects = m_plan->m_has_user_objects;
  }

  std::string describe() const override { return "a graph"; }

  void enqueue(backend::stream &stream) override { enqueue_labelled(stream, {}); }
  void enqueue_labelled(backend::stream &stream, const backend::work_label &label) override {
    m_plan->begin_submission();
    m_plan->enqueue(m_plan->m_stages.front(), stream, m_errors, label);
  }
  void run(queue &owner) override { m_plan->run(owner); }

private:
  const std::shared_ptr<const replay_plan> m_plan;
  const std::shared_ptr<mailbox> m_errors;
};

replay_plan::replay_plan(device &where, std::vector<replay_step> steps, const replay_plan *earlier)
    : m_where(where), m_steps(std::move(steps)),
      m_resources(earlier ? earlier->m_resources : std::make_shared<resources>()),
      m_version(++m_resources->versions), m_stages(1) {
  index_list stage_of(m_steps.size());
  std::vector<index_list> on_stream(1);
  for (std::uint32_t index = 0; index < m_steps.size(); ++index) {
    const replay_step &step = m_steps[index];
    std::uint32_t &own = stage_of[index];
    for (const std::uint32_t before : step.after) {
      SHEAF_ASSERT(before < index);
      own = std::max(own, stage_of[before] + (is_on_stream(m_steps[before]) != is_on_stream(step)));
    }
    if (own == m_stages.size()) {
      m_stages.emplace_back();
      on_stream.emplace_back();
    }
    if (is_on_stream(step))
      on_stream[own].push_back(index);
    else
      m_stages[own].on_host.push_back(step.work.get());
    m_bytes += step.work->bytes;
    m_needs_host |= !is_on_stream(step);
    m_is_up_to_user |= step.work->is_up_to_user;
    m_has_user_objects |= step.work->has_user_objects;
  }
  for (std::size_t index = 0; index < m_stages.size(); ++index)
    m_stages[index].on_stream = make_batches(on_stream[index]);
}

std::vector<replay_plan::batch> replay_plan::make_batches(std::span<const std::uint32_t> members) {
  backend::graph_maker *const maker = m_where.driver.graphs();
  std::vector<batch> batches;
  // For the steps of the open batch. The stream orders that batch after all other steps.
  std::vector<index_list> ends(maker ? members.size() : 0);
  auto first_open = members.begin();
  bool is_open_for_graph = false;
  std::vector<backend::graph_work> work;

  for (auto next = members.begin(); next != members.end(); ++next) {
    const replay_step &step = m_steps[*next];
    work.clear();
    const bool suits_graph =
        maker && step.work->list_work(work) &&
        std::ranges::all_of(work, [&](const auto &each) { return maker->accepts(each); });
    if (batches.empty() || suits_graph != is_open_for_graph) {
      batches.emplace_back();
      first_open = next;
      is_open_for_graph = suits_graph;
    }
    batches.back().steps.push_back(step.work.get());
    if (!suits_graph) continue;

    index_list after;
    for (const std::uint32_t before : step.after)
      if (const auto found = std::lower_bound(first_open, next, before);
          found != next && *found == before)
        std::ranges::copy(ends[found - members.begin()], std::back_inserter(after));
    ends[next - members.begin()] = append_nodes(batches.back().nodes, work, std::move(after));
  }

  for (batch &each : batches)
    if (each.nodes.size() > 1)
      each.slot = m_slots++;
    else
      each.nodes.clear();
  return batches;
}

void replay_plan::load_graphs() const {
  auto &graphs = m_resources->graphs;
  m_resources->loaded = 0;
  graphs.resize(m_slots);
  for (const stage &part : m_stages)
    for (const batch &each : part.on_stream)
      if (!each.nodes.empty())
        graphs[each.slot] =
            update_or_make(*m_where.driver.graphs(), std::move(graphs[each.slot]), each.nodes);
  m_resources->loaded = m_version;
}

void replay_plan::prepare() const {
  m_resources->wants_graphs = true;
  load_graphs();
}

void replay_plan::begin_submission() const {
  if (std::exchange(m_resources->wants_graphs, true) && m_resources->loaded != m_version)
    load_graphs();
}

void replay_plan::enqueue(const stage &part, backend::stream &stream,
                          const std::shared_ptr<mailbox> &errors,
                          const backend::work_label &label) const {
  const auto set_label = [&](const backend::work_label &next) {
    if (label.seen_by) stream.label(next);
  };
  try {
    for (const batch &each : part.on_stream) {
      if (!each.nodes.empty() && m_resources->loaded == m_version)
        if (const auto &whole = m_resources->graphs[each.slot]) {
          whole->launch(stream);
          continue;
        }
      for (operation *const step : each.steps) {
        set_label({label.seen_by, label.command, step->name});
        step->replay(stream, errors);
      }
    }
  } catch (const std::exception &) {
    set_label({});
    // Nothing keeps a failed command's memory alive, so the part on the stream must end first.
    stream.synchronize();
    throw;
  }
  set_label({});
}

void replay_plan::run(queue &owner) const {
  begin_submission();
  if (!m_resources->lender)
    m_resources->lender.emplace(m_where, queue::options{.in_order = true, .errors = {}});
  const backend::work_label label =
      hooks::any() ? hooks::label_of(*running_command()) : backend::work_label{};

  for (const stage &part : m_stages) {
    milestone end;
    if (!part.on_stream.empty())
      m_resources->lender->timeline_for_host_task().enqueue(
          end, [&](backend::stream &stream) { enqueue(part, stream, owner.errors, label); });
    try {
      for (operation *const step : part.on_host) {
        const std::uint64_t start = ticks_now();
        step->run(owner);
        if (label.seen_by)
          label.seen_by->ran({label.seen_by, label.command, step->name}, start, ticks_now());
      }
    } catch (const std::exception &) {
      if (end.on()) end.wait();
      throw;
    }
    if (!end.on()) continue;
    end.wait();
    if (const fault cause = end.failure()) throw backend::error(*cause);
  }
}

std::unique_ptr<operation> replay_plan::submission(std::shared_ptr<const replay_plan> plan,
                                                   const queue &owner) {
  return std::make_unique<replay_operation>(std::move(plan), owner);
}

} // namespace sheaf::core
