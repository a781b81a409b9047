#include "runtime/backends/cuda/stream.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"
#include "runtime/backends/cuda/launching.hpp"
#include "runtime/backends/cuda/marker.hpp"

#include <bit>

namespace sheaf::cuda {
namespace {

constexpr std::size_t smallest_workspace = 64 * 1024;

stream_handle create_stream(context &gpu, backend::priority rank) {
  stream_handle made = nullptr;
  if (rank == backend::priority::normal) {
    gpu.call(gpu.api.stream_create, &made, stream_non_blocking);
    return made;
  }
  int lowest = 0, highest = 0;
  gpu.call(gpu.api.stream_priorities, &lowest, &highest);
  gpu.call(gpu.api.stream_create_ranked, &made, stream_non_blocking,
           rank == backend::priority::high ? highest : lowest);
  return made;
}

} // namespace

stream::stream(device &owner, stream_handle handle, bool owns_handle)
    : m_owner(owner), m_gpu(owner.gpu()), m_progress(m_gpu.streams()),
      m_kernels(m_gpu.watch_stream()), m_handle(handle), m_owns_handle(owns_handle),
      m_batches(m_gpu, handle, owner.batches_eagerly()) {}

stream::stream(device &owner, stream_handle adopted) : stream(owner, adopted, false) {}

stream::stream(device &owner, backend::priority rank)
    : stream(owner, create_stream(owner.gpu(), rank), true) {}

stream::~stream() {
  m_batches.issue_all();
  finish_printing(UINT64_MAX);
  for (void *block : m_blocks) m_gpu.release_when_idle(m_gpu.api.free_device, block);
  if (m_owns_handle) m_gpu.release(m_gpu.api.stream_destroy, m_handle);
  m_gpu.forget_stream(m_kernels);
}

abi::print_channel stream::start_printing() {
  const std::lock_guard lock(m_printing_mutex);
  if (m_printing_until.load() == 0) m_channel = m_owner.text().enter();
  m_printing_until.store(position() + 1);
  return m_channel;
}

void stream::finish_printing(std::uint64_t position) {
  // Also prints for other streams' kernels, which this stream may have waited for.
  m_owner.text().flush();
  if (m_printing_until.load() == 0) return;
  const std::lock_guard lock(m_printing_mutex);
  if (position >= m_printing_until.load() && m_printing_until.exchange(0) != 0)
    m_owner.text().leave();
}

void stream::note_finished(std::uint64_t position) {
  finish_printing(position);
  m_kernels.finished_up_to(position);
  m_progress.finished_up_to(position);
}

stream::workspace stream::allocate_workspace(std::size_t bytes) {
  bytes = std::bit_ceil(std::max(bytes, smallest_workspace));
  m_blocks.reserve(m_blocks.size() + 1);
  void *block = nullptr;
  m_gpu.call(m_gpu.api.allocate_device, &block, bytes);
  m_blocks.push_back(block);
  return {static_cast<std::byte *>(block), bytes};
}

void *stream::launch_scratch(std::size_t bytes) {
  if (bytes > m_scratch.bytes) {
    const workspace larger = allocate_workspace(bytes);
    m_gpu.call(m_gpu.api.set_8, larger.first, std::uint8_t{0}, abi::launch_scratch_zeroed,
               m_handle);
    m_scratch = larger;
  }
  return m_scratch.first;
}

void *stream::upload(std::span<const std::byte> data, std::size_t alignment) {
  if (data.size() + alignment > m_uploads.bytes)
    m_uploads = allocate_workspace(data.size() + alignment);
  void *aligned = m_uploads.first;
  std::size_t space = m_uploads.bytes;
  std::align(alignment, data.size(), aligned, space);

  // The driver would read pinned memory later, when the caller's bytes may be gone.
  const std::vector<std::byte> pageable(data.begin(), data.end());
  for (std::size_t done = 0; done < pageable.size(); done += max_inline_upload_bytes)
    m_gpu.call(m_gpu.api.copy, static_cast<std::byte *>(aligned) + done, &pageable[done],
               std::min(pageable.size() - done, max_inline_upload_bytes), m_handle);
  return aligned;
}

void stream::warm_up(const std::optional<launch_call> &sample) {
  if (sample && m_owner.batches_launches()) m_batches.start_early(*sample);
  constexpr std::byte any{};
  {
    const command in_progress(*this);
    upload({&any, 1}, 1);
  }
  synchronize();
}

bool stream::offer_to_batcher(const backend::kernel_launch &launch, const launch_plan &plan) {
  if (!m_owner.batches_launches() || m_is_exposed.load() || !plan.code->has_been_launched() ||
      launch.scratch_bytes > m_scratch.bytes || !is_one_plain_call(launch)) {
    m_batches.issue_all();
    return false;
  }
  return m_batches.offer_launch([&](launch_call &call) {
    call.function = plan.code->handle;
    call.starts_early = plan.code->starts_early;
    call.grid = plan.only_grid();
    call.block = plan.block;
    call.shared_bytes = plan.shared_bytes;
    call.parameters = plan.parameters;
    call.parameters.launch_scratch = m_scratch.first;
    const auto *const closure = static_cast<const std::byte *>(launch.closure);
    call.closure.assign(closure, closure + launch.code->descriptor->closure_size);
  });
}

void stream::launch(const backend::kernel_launch &launch) {
  const auto &loaded = static_cast<const kernel &>(*launch.code);
  const abi::kernel_descriptor &facts = *loaded.descriptor;
  program &chosen = loaded.program_for(launch);
  m_owner.own_mover().try_to_load();
  const backend::stream_progress::command in_progress(m_progress);
  const launch_plan plan = plan_launch(chosen, launch, m_owner.properties());
  m_kernels.add(*loaded.name, position() + 1);
  if (offer_to_batcher(launch, plan)) return;

  const auto &[code, block, shared_bytes, planned, stacked_groups] = plan;
  abi::ptx_printing_launch first_argument{planned, chosen.image().prints ? start_printing()
                                                                         : abi::print_channel{}};
  abi::ptx_launch &parameters = first_argument.launch;
  parameters.launch_scratch = launch_scratch(launch.scratch_bytes);

  void *spilled = nullptr;
  void *arguments[] = {&first_argument, const_cast<void *>(launch.closure)};
  if (abi::ptx_closure_is_spilled(facts.closure_size, facts.closure_alignment)) {
    spilled = upload({static_cast<const std::byte *>(launch.closure), facts.closure_size},
                     facts.closure_alignment);
    arguments[1] = static_cast<void *>(&spilled);
  }

  for_each_grid(parameters, [&](const dimensions &groups) {
    const dimensions grid = plan.blocks_for(groups);
    if (launch.is_cooperative && grid != dimensions{1, 1, 1})
      return m_gpu.call(m_gpu.api.launch_cooperative, code->handle, grid[0], grid[1], grid[2],
                        block[0], block[1], block[2], shared_bytes, m_handle, arguments);
    launch_on_stream(m_gpu, m_handle, plan.describe(grid, arguments), code->starts_early);
  });
  if (!code->has_been_launched()) code->note_launch();
}

void stream::launch_graph(ready_graph_handle graph, std::span<const std::string *const> kernels) {
  const command in_progress(*this);
  for (const std::string *const name : kernels) m_kernels.add(*name, position() + 1);
  m_gpu.call(m_gpu.api.graph_launch, graph, m_handle);
}

void stream::add_native(backend::native_work work) {
  const command in_progress(*this);
  m_gpu.throw_if_lost();
  m_gpu.select();
  work.call(work.is_library_call ? backend::to_native(m_handle) : native());
}

// These are hints: the driver refuses them for memory that is not managed, which is no error.
void stream::prefetch(const void *first, std::size_t bytes) {
  const command in_progress(*this);
  if (m_owner.shared_is_managed())
    m_gpu.attempt(m_gpu.api.prefetch, first, bytes, m_gpu.device, m_handle);
}

void stream::advise(const void *first, std::size_t bytes, int advice) {
  if (m_owner.shared_is_managed())
    m_gpu.attempt(m_gpu.api.advise, first, bytes, advice, m_gpu.device);
}

std::unique_ptr<backend::marker> stream::mark(backend::timing kind) {
  if (m_is_exposed.load()) const command users_work(*this);
  m_signalled_position.store(0);
  return std::make_unique<marker>(
      m_gpu, *this, kind == backend::timing::timed ? m_owner.timer().current_epoch() : nullptr);
}

void stream::synchronize() {
  const std::uint64_t covered = position();
  m_batches.issue_all();
  if (!listen_for_signal(covered)) ask(m_gpu.api.stream_synchronize, m_handle, covered);
}

bool stream::idle() {
  const std::uint64_t covered = position();
  return has_signalled(covered) ||
         (m_batches.has_issued(m_batches.end()) && ask(m_gpu.api.stream_query, m_handle, covered));
}

void stream::wait_for(backend::marker &done) {
  const command in_progress(*this);
  auto &awaited = static_cast<marker &>(done);
  m_gpu.call(m_gpu.api.stream_wait, m_handle, awaited.event(), 0U);
  if (awaited.line()) m_progress.follow(awaited.line()->m_progress, awaited.position());
}

} // namespace sheaf::cuda
