// A descriptor's life: it is configured, committed to a queue, given a workspace, and run.
#include "libraries/math/blas/host_library.hpp"
#include "libraries/math/dft/transform.hpp"
#include "support/rounding.hpp"

#include <mutex>

namespace sheaf::math::dft {
namespace {

using enum config_param;

constexpr const char *overlap_message =
    "the strides and distances put two elements of the output at one address";

unsigned threads_for(const sycl::device &device, std::int64_t limit) {
  // FFTW runs on the CPU's workers, and another device's command has none.
  if (device.get_backend() != sycl::backend::ext_oneapi_native_cpu || is_sequential()) return 1;
  const std::int64_t cores = device.get_info<sycl::info::device::max_compute_units>();
  return limit == 0 ? cores : std::min(cores, limit);
}

/// A buffer, because it takes memory only once it is used, orders the transforms that share it,
/// and outlives them without making anyone wait.
operand make_scratch(std::size_t bytes) {
  return bytes == 0 ? operand() : sycl::buffer<std::byte>(sycl::range<1>(bytes));
}

/// What `commit` makes. Commands share only its plans, so it may go while they are under way.
class commitment {
public:
  commitment(const configuration &settings, const sycl::queue &queue)
      : queue(queue), m_threads(threads_for(queue.get_device(), settings.thread_limit())) {
    for (const direction way : {direction::forward, direction::backward}) {
      const problem task = settings.problem_for(way);
      if (task.is_double && !queue.get_device().has(sycl::aspect::fp64))
        throw oneapi::mkl::unsupported_device("dft", "commit", queue.get_device());
      // INPUT_STRIDES and OUTPUT_STRIDES may make sense in only one direction.
      if (task.output.has_overlaps()) continue;
      const transform &made = at(way).usual.emplace(task, queue, m_threads, false);
      m_scratch_bytes = std::max(m_scratch_bytes, made.scratch_bytes());
    }
    if (!m_routes[0].usual && !m_routes[1].usual) routine{"dft", "commit"}.refuse(overlap_message);
    m_scratch = make_scratch(m_scratch_bytes);
  }

  /// With room to align it, and a whole number of any element.
  std::size_t workspace_bytes() const {
    return m_scratch_bytes == 0
               ? 0
               : round_up(m_scratch_bytes, transform::alignment) + transform::alignment;
  }

  const transform &usual(direction way, const routine &name) {
    std::optional<transform> &made = at(way).usual;
    name.require(made.has_value(), overlap_message);
    return made.value();
  }

  sycl::event run(const transform &usual, arrays input, arrays output, bool are_same,
                  const std::optional<operand> &workspace, const events &dependencies) {
    if (usual.takes(input, output, are_same)) {
      const operand none;
      const operand &own = usual.needs_scratch() ? m_scratch : none;
      return usual.run(queue, input, output, workspace ? *workspace : own, dependencies);
    }
    route &wanted = at(usual.task.way);
    std::call_once(wanted.is_packing_made, [&] {
      wanted.packing_scratch =
          make_scratch(wanted.packing.emplace(usual.task, queue, m_threads, true).scratch_bytes());
    });
    return wanted.packing.value().run(queue, input, output, wanted.packing_scratch, dependencies);
  }

  sycl::queue queue;

private:
  struct route {
    std::optional<transform> usual, packing;
    std::once_flag is_packing_made;
    operand packing_scratch;
  };

  route &at(direction way) { return m_routes.at(static_cast<std::size_t>(way)); }

  unsigned m_threads;
  std::array<route, 2> m_routes;
  std::size_t m_scratch_bytes = 0;
  operand m_scratch;
};

} // namespace

struct any_descriptor::state {
  /// A descriptor stays committed if nothing changes.
  template <class Change> void change(const Change &apply) {
    configuration changed = settings;
    apply(changed);
    if (changed == settings) return;
    settings = std::move(changed);
    committed.reset();
  }

  commitment &require_committed(const char *function) const {
    if (!committed)
      throw oneapi::mkl::uninitialized("dft", function, "commit the descriptor first");
    return *committed;
  }

  configuration settings;
  std::shared_ptr<commitment> committed{};
  std::optional<operand> workspace{};
  /// Programs commit again and keep computing. Their old workspace may be too small by then, so
  /// the descriptor uses its own until it gets another.
  bool has_had_workspace = false;
};

any_descriptor::any_descriptor(bool is_double, bool is_real, std::vector<std::int64_t> lengths)
    : m_state(new state{configuration(is_double, is_real, std::move(lengths))}) {}

any_descriptor::any_descriptor(const any_descriptor &other) : m_state(new state(*other.m_state)) {}

any_descriptor &any_descriptor::operator=(const any_descriptor &other) {
  if (this != &other) *m_state = *other.m_state;
  return *this;
}

any_descriptor::~any_descriptor() = default;

void any_descriptor::set_choice(config_param which, int value) {
  m_state->change([&](configuration &settings) { settings.set_choice(which, value); });
}

void any_descriptor::set_integer(config_param which, std::int64_t value) {
  m_state->change([&](configuration &settings) { settings.set_integer(which, value); });
}

void any_descriptor::set_scale(config_param which, double value) {
  m_state->change([&](configuration &settings) { settings.set_scale(which, value); });
}

void any_descriptor::set_strides(config_param which, const std::vector<std::int64_t> &value) {
  m_state->change([&](configuration &settings) { settings.set_strides(which, value); });
}

int any_descriptor::choice(config_param which) const {
  if (which == COMMIT_STATUS) return m_state->committed ? DFTI_COMMITTED : DFTI_UNCOMMITTED;
  return m_state->settings.choice(which);
}

std::vector<std::int64_t> any_descriptor::integers(config_param which) const {
  if (which == COMMIT_STATUS) return {choice(which)};
  if (which == WORKSPACE_ESTIMATE_BYTES && !m_state->committed) {
    // Both sides packed, and as much again for the library.
    const problem task = m_state->settings.problem_for(direction::forward);
    const std::size_t side = task.output.elements() * 2 * task.real_bytes();
    return {static_cast<std::int64_t>(4 * round_up(side, transform::alignment))};
  }
  if (which == WORKSPACE_ESTIMATE_BYTES || which == WORKSPACE_BYTES ||
      which == WORKSPACE_EXTERNAL_BYTES)
    return {static_cast<std::int64_t>(m_state->require_committed("get_value").workspace_bytes())};
  return m_state->settings.integers(which);
}

double any_descriptor::scale(config_param which) const { return m_state->settings.scale(which); }

std::size_t any_descriptor::rank() const noexcept { return m_state->settings.rank(); }

void any_descriptor::commit(const sycl::queue &queue) {
  if (m_state->committed && m_state->committed->queue == queue) return;
  m_state->committed = std::make_shared<commitment>(m_state->settings, queue);
  m_state->workspace.reset();
}

void any_descriptor::set_workspace(const operand &memory) {
  constexpr routine name{"dft", "set_workspace"};
  const commitment &committed = m_state->require_committed(name.name);
  const std::size_t needed = committed.workspace_bytes();
  if (needed != 0 && memory.buffer) {
    name.require(memory.buffer->size() >= needed, "the buffer is smaller than WORKSPACE_BYTES");
    m_state->workspace = memory;
  } else if (needed != 0) {
    name.require(sycl::get_pointer_type(memory.first, committed.queue.get_context()) !=
                     sycl::usm::alloc::unknown,
                 "the workspace is not USM of the queue's context");
    const auto address = reinterpret_cast<std::uintptr_t>(memory.first);
    m_state->workspace = static_cast<std::byte *>(memory.first) +
                         (round_up(address, transform::alignment) - address);
  }
  m_state->has_had_workspace = true;
}

sycl::event any_descriptor::compute(direction way, std::initializer_list<operand> given,
                                    bool are_one_buffer, const events &dependencies) const {
  const routine name{"dft", way == direction::forward ? "compute_forward" : "compute_backward"};
  name.require(m_state->committed != nullptr, "the descriptor is not committed");
  commitment &committed = *m_state->committed;
  name.require(!m_state->settings.has_external_workspace() || m_state->has_had_workspace ||
                   committed.workspace_bytes() == 0,
               "the workspace is external, and set_workspace has not been called");
  const transform &usual = committed.usual(way, name);

  const arrays all(given);
  const std::size_t parts = usual.task.is_split ? 2 : 1;
  name.require(all.size() == parts || all.size() == 2 * parts,
               "the number of arrays does not suit COMPLEX_STORAGE");
  const arrays input = all.first(parts), output = all.last(parts);
  const bool are_same = all.size() == parts || are_one_buffer ||
                        (input[0].first && input[0].first == output[0].first);
  name.require(usual.task.is_in_place || all.size() != parts,
               "PLACEMENT is NOT_INPLACE, and there is no output");
  name.require(!usual.task.is_in_place || are_same,
               "PLACEMENT is INPLACE, and the output is not the input");
  return committed.run(usual, input, output, are_same, m_state->workspace, dependencies);
}

} // namespace sheaf::math::dft
