// For the checker and for forced schedules, a graph's submission is a command for each node, on an
// out-of-order queue of its own. Two empty commands on the user's queue enclose them. The nodes
// then have no order beyond their edges, so a missing edge shows.
#include "runtime/api/graphs/executable.hpp"
#include "runtime/core/hooks.hpp"
#include "support/process_wide.hpp"

namespace sycl::detail {
namespace {

struct admission_mutex : std::recursive_mutex, sheaf::process_wide<admission_mutex> {};

/// One run of an operation that belongs to a graph.
class borrowed_operation final : public core::operation {
public:
  borrowed_operation(std::shared_ptr<operation> work, std::shared_ptr<core::mailbox> errors)
      : operation(*work), m_work(std::move(work)), m_errors(std::move(errors)) {}

  std::string describe() const override { return m_work->describe(); }
  void enqueue(sheaf::backend::stream &stream) override { m_work->replay(stream, m_errors); }
  void run(core::queue &owner) override { m_work->run(owner); }

private:
  const std::shared_ptr<operation> m_work;
  const std::shared_ptr<core::mailbox> m_errors;
};

core::command_ref admit_node(core::queue &line, core::checker_note &checked_line,
                             const graph_command &node, core::dependency_list dependencies) {
  std::unique_ptr<core::operation> work =
      std::make_unique<borrowed_operation>(node.work, line.errors);
  std::vector<core::buffer_use> uses;
  core::checked_submission submission{line.where.driver, checked_line, false, false, false,
                                      node.checked,      {},           {},    {}};
  for (const graph_buffer &each : node.buffers) {
    const std::shared_ptr<buffer_impl> buffer = each.lock();
    uses.push_back(each.use);
    submission.buffers.push_back(
        core::as_checked(each.use, buffer->memory_in(each.use.space).first));
    if (buffer->users_mutex) submission.mutexes.push_back(buffer->users_mutex->native_handle());
  }
  for (const core::dependency &each : dependencies) submission.events.push_back(each.on->checked);

  core::command_ref admitted;
  const auto admit = [&](core::checker_note note) {
    admitted = core::buffer_storage::admit(line, work, uses, dependencies, core::barrier::none);
    admitted->checked = std::move(note);
  };
  if (core::hooks::checker())
    core::hooks::checker()->submit(submission, work, admit);
  else
    admit(nullptr);
  return admitted;
}

core::command_ref admit_bracket(handler_impl &group, const char *name) {
  group.work = std::make_unique<core::no_operation>();
  group.work->name = name;
  return group.admit_observed();
}

} // namespace

bool are_graphs_expanded() noexcept {
  return core::hooks::checker() || core::hooks::hold_commands();
}

std::unique_lock<std::recursive_mutex> lock_admission() {
  if (!are_graphs_expanded()) return {};
  return std::unique_lock<std::recursive_mutex>(admission_mutex::get());
}

core::command_ref admit_expanded(handler_impl &group, const graph_version &version,
                                 std::vector<admitted_part> &admitted) {
  // Other users of the buffers come before or after the whole graph, as they do in a normal run.
  for (const graph_buffer &each : version.buffers) {
    const std::shared_ptr<buffer_impl> buffer = each.lock();
    group.requirements.push_back({buffer, each.identity, each.use.writes ? access_writes : 0U,
                                  each.use.space, buffer->memory_in(each.use.space)});
  }
  const std::vector<graph_step> &steps = *version.steps;
  const auto line = std::make_shared<core::queue>(
      group.owner.where, core::queue::options{.errors = group.owner.work->errors});
  core::checker_note checked_line;
  admitted.reserve(steps.size() + 1);

  const auto lock = lock_admission();
  const core::command_ref start = admit_bracket(group, "start of graph");
  admitted.push_back({group.owner.work, start});
  core::dependency_list all{{start}};
  for (const graph_step &step : steps) {
    core::dependency_list before;
    if (step.after.empty()) before.push_back({start});
    for (const std::uint32_t index : step.after) before.push_back(all[index + 1]);
    all.push_back({admit_node(*line, checked_line, *step.command, std::move(before))});
    admitted.push_back({line, all.back().on});
  }

  group.dependencies.swap(all);
  core::command_ref end = admit_bracket(group, "graph");
  group.dependencies.swap(all);
  return end;
}

} // namespace sycl::detail
