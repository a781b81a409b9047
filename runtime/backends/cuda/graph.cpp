#include "runtime/backends/cuda/graph.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"
#include "runtime/backends/cuda/launching.hpp"
#include "runtime/backends/cuda/stream.hpp"
#include "runtime/backends/interface/fill_pattern.hpp"

#include <cstring>

namespace sheaf::cuda {
namespace {

using backend::kernel_launch;
using backend::pattern_fill;
using backend::strided_copy;

/// A copy's node has a pitch, which the driver keeps in 31 bits.
constexpr std::size_t most_copied_bytes = 0x7fffffff;

/// How often a graph that is being replayed looks for variants. Looking is also what warms its
/// kernels.
constexpr std::uint64_t variant_interval = kernel::most_ticks_of_launch;

bool suits_node(const kernel_launch &launch) { return is_one_plain_call(launch); }

bool suits_node(const strided_copy &copy) {
  const auto is_plain = [](const backend::strided_memory &side) {
    return !side.is_opaque() && side.kind != backend::memory_kind::pageable;
  };
  return copy.size.is_one_row() && copy.size.row_bytes <= most_copied_bytes &&
         is_plain(copy.source) && is_plain(copy.destination);
}

bool suits_node(const pattern_fill &fill) {
  const std::size_t unit = backend::shortest_form(fill.pattern).size();
  return fill.size.is_one_row() && (unit == 1 || unit == 2 || unit == 4) &&
         reinterpret_cast<std::uintptr_t>(fill.destination.first) % unit == 0;
}

bool suits_node(std::monostate) { return true; }

memset_node_description describe_fill(const pattern_fill &fill) {
  const auto pattern = backend::shortest_form(fill.pattern);
  memset_node_description node{.first = fill.destination.first,
                               .element_bytes = static_cast<unsigned>(pattern.size()),
                               .width = fill.size.row_bytes / pattern.size(),
                               .rows = 1};
  std::memcpy(&node.value, pattern.data(), pattern.size());
  return node;
}

box_copy describe_copy(const strided_copy &copy) {
  const std::size_t bytes = copy.size.row_bytes;
  return {{.address = copy.source.first, .pitch_bytes = bytes, .rows_per_slice = 1},
          {.address = copy.destination.first, .pitch_bytes = bytes, .rows_per_slice = 1},
          bytes,
          1,
          1};
}

/// Tells copies and fills apart: the destination, the source, the bytes, and the pattern with its
/// size.
using transfer_facts = std::tuple<const void *, const void *, std::size_t, unsigned, unsigned>;

transfer_facts transfer_of(const backend::graph_work &work) {
  if (const auto *const copy = std::get_if<strided_copy>(&work))
    return {copy->destination.first, copy->source.first, copy->size.row_bytes, 0, 0};
  const auto *const fill = std::get_if<pattern_fill>(&work);
  if (!fill) return {};
  const memset_node_description run = describe_fill(*fill);
  return {run.first, nullptr, fill->size.row_bytes, run.value, run.element_bytes};
}

class graph final : public backend::graph {
public:
  explicit graph(device &owner)
      : m_owner(owner), m_gpu(owner.gpu()), m_source(m_gpu, m_gpu.api.graph_destroy),
        m_ready(m_gpu, m_gpu.api.graph_destroy_ready) {}
  ~graph() override {
    if (m_scratch) m_gpu.release_when_idle(m_gpu.api.free_device, m_scratch);
  }

  void build(std::span<const backend::graph_node> nodes);
  void launch(backend::stream &line) override;
  bool update(std::span<const backend::graph_node> nodes) override;

private:
  struct node {
    graph_node_handle handle = nullptr;
    /// Which alternative of `graph_work` it is.
    std::size_t kind = 0;
    std::vector<std::uint32_t> after;
    transfer_facts transfer;

    // For a kernel. `launch` points into `closure`.
    kernel_launch launch;
    std::vector<std::byte> closure;
    program *code = nullptr;
    bool starts_early = false;
    /// Nodes may run together, so each has scratch memory of its own.
    std::size_t scratch_offset = 0, scratch_bytes = 0;
  };

  void allocate_scratch(std::span<const backend::graph_node> nodes);
  static void set_launch(node &subject, const kernel_launch &launch);
  /// Calls `use` with the description of the subject's launch, by `code`, and with its function.
  template <class Use> void describe_kernel(const node &subject, program &code, const Use &use);
  /// False if the node starts early, and this code cannot.
  bool set_code(node &subject, program &code);
  void list_names();
  void adopt_variants();

  device &m_owner;
  context &m_gpu;
  /// Kept because its nodes are what names those of `m_ready`.
  owned_graph<graph_handle> m_source;
  owned_graph<ready_graph_handle> m_ready;
  std::vector<node> m_nodes;
  std::vector<const std::string *> m_names;
  void *m_scratch = nullptr;
  /// What the first launch must zero. Kernels leave the zeroed part as they found it.
  std::size_t m_unzeroed_bytes = 0;
  std::uint64_t m_last_look = 0;
};

void graph::allocate_scratch(std::span<const backend::graph_node> nodes) {
  for (std::size_t index = 0; index < nodes.size(); ++index)
    if (const auto *const launch = std::get_if<kernel_launch>(&nodes[index].work)) {
      m_nodes[index].scratch_offset = m_unzeroed_bytes;
      m_nodes[index].scratch_bytes = round_up(launch->scratch_bytes, abi::launch_scratch_zeroed);
      m_unzeroed_bytes += m_nodes[index].scratch_bytes;
    }
  if (m_unzeroed_bytes != 0) m_gpu.call(m_gpu.api.allocate_device, &m_scratch, m_unzeroed_bytes);
}

void graph::set_launch(node &subject, const kernel_launch &launch) {
  const auto *const first = static_cast<const std::byte *>(launch.closure);
  subject.closure.assign(first, first + launch.code->descriptor->closure_size);
  subject.launch = launch;
  subject.launch.closure = subject.closure.data();
}

template <class Use>
void graph::describe_kernel(const node &subject, program &code, const Use &use) {
  launch_plan plan = plan_launch(code, subject.launch, m_owner.properties());
  if (subject.scratch_bytes != 0)
    plan.parameters.launch_scratch = static_cast<std::byte *>(m_scratch) + subject.scratch_offset;
  void *arguments[] = {&plan.parameters, const_cast<void *>(subject.launch.closure)};
  use(plan.describe(plan.only_grid(), arguments), *plan.code);
}

void graph::build(std::span<const backend::graph_node> nodes) {
  const driver &api = m_gpu.api;
  m_nodes.resize(nodes.size());
  allocate_scratch(nodes);
  m_gpu.call(api.graph_create, &m_source.handle, 0U);

  std::vector<graph_node_handle> before;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto &[work, after] = nodes[index];
    node &added = m_nodes[index];
    added.kind = work.index();
    added.after = after;
    added.transfer = transfer_of(work);
    before.clear();
    for (const std::uint32_t earlier : after) before.push_back(m_nodes[earlier].handle);
    const auto add = [&](const auto &entry, auto... description) {
      m_gpu.call(entry, &added.handle, m_source.handle, before.empty() ? nullptr : before.data(),
                 before.size(), description...);
    };

    if (const auto *const launch = std::get_if<kernel_launch>(&work)) {
      set_launch(added, *launch);
      added.code = &static_cast<const kernel &>(*launch->code).program_for(*launch);
      describe_kernel(added, *added.code, [&](const auto &given, const function &entry) {
        // An edge cannot be changed, and the variant that a large launch gets may need a plain one.
        added.starts_early = entry.starts_early && after.size() == 1 && m_nodes[after[0]].code &&
                             !kernel::is_worth_specialising(*launch);
        added.handle = add_kernel_node(m_gpu, m_source.handle, before, given, added.starts_early);
      });
    } else if (const auto *const copy = std::get_if<strided_copy>(&work)) {
      const box_copy box = describe_copy(*copy);
      add(api.graph_add_copy, &box, m_gpu.handle());
    } else if (const auto *const fill = std::get_if<pattern_fill>(&work)) {
      const memset_node_description run = describe_fill(*fill);
      add(api.graph_add_memset, &run, m_gpu.handle());
    } else {
      add(api.graph_add_empty);
    }
  }
  m_gpu.call(api.graph_instantiate, &m_ready.handle, m_source.handle, 0ULL);
  list_names();
}

void graph::list_names() {
  m_names.clear();
  for (const node &each : m_nodes)
    if (each.code) m_names.push_back(static_cast<const kernel &>(*each.launch.code).name);
  std::ranges::sort(m_names);
  m_names.erase(std::ranges::unique(m_names).begin(), m_names.end());
}

bool graph::set_code(node &subject, program &code) {
  bool suits = false;
  describe_kernel(subject, code, [&](const kernel_node_description &given, const function &entry) {
    suits = entry.starts_early || !subject.starts_early;
    if (suits) m_gpu.call(m_gpu.api.graph_set_kernel, m_ready.handle, subject.handle, &given);
  });
  if (suits) subject.code = &code;
  return suits;
}

bool graph::update(std::span<const backend::graph_node> nodes) {
  if (!std::ranges::equal(nodes, m_nodes, [](const backend::graph_node &given, const node &own) {
        return given.work.index() == own.kind && given.after == own.after &&
               transfer_of(given.work) == own.transfer;
      }))
    return false;

  for (std::size_t index = 0; index < nodes.size(); ++index) {
    node &own = m_nodes[index];
    const auto *const launch = std::get_if<kernel_launch>(&nodes[index].work);
    if (!launch) continue;
    if (launch->scratch_bytes > own.scratch_bytes) return false;
    if (launch->code == own.launch.code && launch->local_bytes == own.launch.local_bytes &&
        std::memcmp(&launch->geometry, &own.launch.geometry, sizeof launch->geometry) == 0 &&
        std::memcmp(launch->closure, own.closure.data(), own.closure.size()) == 0)
      continue;
    set_launch(own, *launch);
    // A variant assumes some of the closure's values, so the code is chosen again.
    if (!set_code(own, static_cast<const kernel &>(*launch->code).program_for(*launch)))
      return false;
  }
  list_names();
  return true;
}

void graph::adopt_variants() {
  const std::uint64_t now = ticks_now();
  if (now - m_last_look < variant_interval) return;
  m_last_look = now;
  for (node &each : m_nodes) {
    if (!each.code || !kernel::is_worth_specialising(each.launch)) continue;
    program &best = static_cast<const kernel &>(*each.launch.code).program_for(each.launch);
    if (&best != each.code) set_code(each, best);
  }
}

void graph::launch(backend::stream &line) {
  adopt_variants();
  if (m_unzeroed_bytes != 0) {
    constexpr std::byte zero{};
    line.fill({{static_cast<std::byte *>(m_scratch)}, {m_unzeroed_bytes}, {&zero, 1}});
    m_unzeroed_bytes = 0;
  }
  static_cast<stream &>(line).launch_graph(m_ready.handle, m_names);
}

} // namespace

bool graph_maker::is_offered(const driver &api) {
#define SHEAF_IS_FOUND(name, symbol, parameters) &&api.name.function
  return true SHEAF_CUDA_GRAPH_ENTRY_POINTS(SHEAF_IS_FOUND);
#undef SHEAF_IS_FOUND
}

bool graph_maker::accepts(const backend::graph_work &work) {
  return std::visit([](const auto &each) { return suits_node(each); }, work);
}

std::unique_ptr<backend::graph> graph_maker::make(std::span<const backend::graph_node> nodes) {
  auto made = std::make_unique<graph>(m_owner);
  made->build(nodes);
  return made;
}

} // namespace sheaf::cuda
