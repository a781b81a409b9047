#include "runtime/backends/cuda/device.hpp"

#include "runtime/backends/cuda/images.hpp"
#include "runtime/backends/cuda/marker.hpp"
#include "runtime/backends/cuda/preparation.hpp"
#include "runtime/backends/cuda/ptx_image.hpp"
#include "runtime/backends/cuda/stream.hpp"
#include "runtime/jit/images.hpp"
#include "support/system/threads.hpp"

#include <bit>
#include <cstring>

namespace sheaf::cuda {
namespace {

using backend::memory_kind;

constexpr std::uint32_t nvidia_pci_id = 0x10de;

unsigned query(const driver &api, int handle, device_attribute attribute) {
  int value = 0;
  api.call(api.device_query, &value, attribute, handle);
  return static_cast<unsigned>(value);
}

/// Zero from a driver that is too old to know the question.
std::uint32_t pci_model_of(const driver &api, int handle) {
  int both = 0;
  if (api.device_query(&both, device_attribute::pci_model_and_vendor, handle) != status::success)
    return 0;
  return (both & 0xffff) == nvidia_pci_id ? static_cast<std::uint32_t>(both) >> 16 : 0;
}

backend::device_properties describe(const driver &api, int handle, unsigned capability,
                                    bool shared_is_pinned) {
  using enum device_attribute;
  const auto ask = [&](device_attribute attribute) { return query(api, handle, attribute); };
  char name[256] = {};
  api.call(api.device_name, name, static_cast<int>(sizeof name - 1), handle);
  std::size_t memory_bytes = 0;
  api.call(api.device_memory, &memory_bytes, handle);

  backend::device_properties facts;
  facts.name = name;
  facts.vendor = "NVIDIA Corporation";
  facts.vendor_id = nvidia_pci_id;
  api.call(api.device_uuid, facts.uuid.emplace().data(), handle);
  facts.device_id = pci_model_of(api, handle);
  facts.pci = backend::pci_address{ask(pci_domain), ask(pci_bus), ask(pci_device), 0};
  facts.cuda_architecture = capability;
  facts.version = std::to_string(capability / 10) + "." + std::to_string(capability % 10);
  facts.driver_version = version_text(api.version);
  facts.compute_units = ask(multiprocessors);
  facts.clock_mhz = ask(clock_khz) / 1000;
  facts.max_group_size = std::min(ask(max_threads_per_block), abi::ptx_max_group_size);
  facts.max_group_extent = {ask(max_block_x), ask(max_block_y), ask(max_block_z)};
  // Programs for NVIDIA take the only size in the list for the warp's, and some insist on one.
  facts.sub_group_sizes = {abi::ptx_sub_group_size};
  facts.unlisted_sub_group_sizes.assign(std::begin(abi::ptx_narrow_sub_group_sizes),
                                        std::end(abi::ptx_narrow_sub_group_sizes));
  facts.features = abi::feature_fp16 | abi::feature_fp64 | abi::feature_atomic64;
  facts.floats.exact_divide_and_sqrt = true;
  facts.registers_per_group = ask(max_registers_per_block);
  facts.unit = {.groups = ask(blocks_per_multiprocessor),
                .items = ask(threads_per_multiprocessor),
                .local_bytes = ask(shared_memory_per_multiprocessor),
                .reserved_local_bytes = ask(reserved_shared_memory_per_block)};
  facts.global_memory_bytes = memory_bytes;
  facts.tells_free_memory = true;
  facts.memory_clock_mhz = ask(memory_clock_khz) / 1000;
  facts.memory_bus_bits = ask(memory_bus_bits);
  facts.cache_bytes = ask(l2_cache_bytes);
  facts.cache_line_bytes = 128;
  facts.local_memory_bytes = ask(max_shared_memory_opt_in);
  facts.dedicated_local_memory = true;
  facts.error_correction = ask(ecc_enabled) != 0;
  facts.shared_allocations = shared_is_pinned || ask(managed_memory) != 0;
  facts.atomic_host_allocations = ask(host_native_atomics) != 0;
  facts.atomic_shared_allocations =
      shared_is_pinned ? facts.atomic_host_allocations : ask(concurrent_managed_access) != 0;
  facts.timer_resolution_ns = 500;
  // The driver opens eight hardware queues, and streams beyond eight share them.
  facts.concurrent_streams = 8;
  facts.waits_by_spinning = process_cores().size() > 1;
  return facts;
}

/// Without concurrent access, as under WSL2, the host faults if it touches any managed memory while
/// any kernel runs.
bool suits_managed_memory(const driver &api, int handle) {
  return query(api, handle, device_attribute::managed_memory) != 0 &&
         query(api, handle, device_attribute::concurrent_managed_access) != 0;
}

/// Batches need a second core. And a wait through CUDA's own calls would not cover a backlog.
bool suits_batches(const session &shared) {
  return process_cores().size() > 1 && !shared.has_other_users();
}

} // namespace

device::device(const std::shared_ptr<session> &shared, int handle, const settings &chosen)
    : m_capability(query(shared->api(), handle, device_attribute::capability_major) * 10 +
                   query(shared->api(), handle, device_attribute::capability_minor)),
      m_shared_is_pinned(
          chosen.cuda_shared_is_pinned.value_or(!suits_managed_memory(shared->api(), handle))),
      m_batches_launches(graph_maker::is_offered(shared->api()) &&
                         chosen.cuda_batches.value_or(suits_batches(*shared))),
      m_batches_eagerly(chosen.cuda_batches == true), m_prepares(chosen.cuda_prepares),
      m_properties(describe(shared->api(), handle, m_capability, m_shared_is_pinned)),
      m_limits{m_properties.registers_per_group, m_properties.local_memory_bytes, m_capability},
      m_gpu(shared, handle, m_properties.name, m_capability),
      m_memory(m_gpu, m_properties.global_memory_bytes, m_shared_is_pinned) {
  m_gpu.make_room = [this] { return m_memory.make_room(); };
}

void device::expect_work() {
  m_gpu.usable_driver();
  m_expects_work.store(true);
}

void device::prepare(const backend::kernel_walk &each_kernel) {
  session &shared = m_gpu.process();
  if (!m_prepares || !shared.claim_preparation()) return;
  // With several GPUs, a queue may never be used. And a program that calls CUDA itself may be
  // running kernels that Sheaf cannot see, for which a load would wait.
  int count = 0;
  m_gpu.api.device_count(&count);
  prepare_device(*this, each_kernel, count == 1 && !shared.has_other_users());
}

backend::usage device::usage() {
  if (m_gpu.is_open()) return backend::usage::open;
  return m_expects_work.load() ? backend::usage::expected : backend::usage::none;
}

std::uint64_t device::free_memory_bytes() {
  std::size_t available = 0, total = 0;
  m_gpu.call(m_gpu.api.memory_free_and_total, &available, &total);
  return available + m_memory.spare_device_bytes();
}

backend::virtual_memory *device::address_space() {
  int has_it = 0;
  m_gpu.api.device_query(&has_it, device_attribute::virtual_memory, m_gpu.device);
  return has_it != 0 ? &m_addresses : nullptr;
}

std::size_t device::concurrent_groups(const backend::kernel &code, std::size_t group_size,
                                      std::size_t local_bytes) {
  if (query(m_gpu.api, m_gpu.device, device_attribute::cooperative_launch) == 0) return 1;
  program &general = static_cast<const kernel &>(code).general_code();
  int blocks = 0;
  m_gpu.call(m_gpu.api.resident_blocks, &blocks,
             general.function_for(false, static_cast<unsigned>(group_size)).handle,
             static_cast<int>(group_size), general.image().reserved_bytes + local_bytes);
  return std::size_t{m_properties.compute_units} * blocks;
}

unsigned device::architecture_for(const abi::kernel_descriptor &descriptor) const {
  const abi::kernel_image *const source = source_image(descriptor, m_capability);
  return source && source->format == abi::image_format::ptx ? source->target : m_capability;
}

program &device::general_code_of(const abi::kernel_descriptor &descriptor) {
  const abi::kernel_image *const source = source_image(descriptor, m_capability);
  const auto key = source ? std::to_array(source->hash) : std::array<std::uint64_t, 2>{};
  if (const std::lock_guard lock(m_mutex); m_programs.contains(key)) return m_programs.at(key);

  const jit::image image =
      jit::image_for(descriptor, {abi::image_format::ptx, architecture_for(descriptor)});
  ptx_image parts(image.bytes, descriptor.closure_size, m_capability);
  const std::lock_guard lock(m_mutex);
  return m_programs.try_emplace(key, m_gpu, m_limits, std::move(parts)).first->second;
}

std::unique_ptr<backend::kernel> device::load(const abi::kernel_descriptor &descriptor) {
  program &general = general_code_of(descriptor);
  auto loaded =
      std::make_unique<kernel>(descriptor, general, architecture_for(descriptor), m_gpu, m_limits);
  {
    const std::lock_guard lock(m_mutex);
    loaded->name = &*m_kernel_names.emplace(descriptor.name).first;
  }
  loaded->max_group_size = m_properties.max_group_size;
  loaded->preferred_group_multiple = abi::ptx_sub_group_size;
  // Compiles now, so that the submission itself reports PTX that the driver refuses. But code with
  // strides starts as a quick variant, and would be compiled twice.
  if (general.image().strides.empty())
    loaded->resident_items = general.function_for(false, 1).resident_threads;
  return loaded;
}

function_handle device::own_kernel(const char *ptx, const char *entry) {
  const std::lock_guard lock(m_own_kernels_mutex);
  function_handle &compiled = m_own_kernels[ptx];
  if (!compiled) compiled = compile(m_gpu, ptx, entry, 0);
  return compiled;
}

void device::warm_up_streams(const std::optional<launch_call> &sample) {
  auto for_queue = std::make_unique<stream>(*this), for_copies = std::make_unique<stream>(*this);
  for_queue->warm_up(sample);
  m_landings.pin();
  const std::lock_guard lock(m_mutex);
  m_warm_stream = std::move(for_queue);
  m_copy_streams.push_back(std::move(for_copies));
}

std::unique_ptr<backend::stream> device::make_stream() {
  if (const std::lock_guard lock(m_mutex); m_warm_stream) return std::move(m_warm_stream);
  return std::make_unique<stream>(*this);
}

std::unique_ptr<backend::stream> device::make_stream_of(backend::priority rank) {
  return std::make_unique<stream>(*this, rank);
}

bool device::can_reach(backend::device &peer, backend::peer_use use) {
  int can = 0;
  m_gpu.usable_driver().call(m_gpu.api.peer_query, &can,
                             use == backend::peer_use::access ? peer_attribute::access
                                                              : peer_attribute::native_atomics,
                             m_gpu.device, static_cast<device &>(peer).m_gpu.device);
  return can != 0;
}

void device::set_peer_access(backend::device &peer, bool is_enabled) {
  const driver &api = m_gpu.api;
  const context_handle other = static_cast<device &>(peer).m_gpu.handle();
  const status result = is_enabled ? m_gpu.attempt(api.peer_enable, other, 0U)
                                   : m_gpu.attempt(api.peer_disable, other);
  // A library that shares the primary context may have made the change already.
  if (result != status::success && result != status::peer_access_already_enabled &&
      result != status::peer_access_not_enabled)
    api.fail(result, is_enabled ? api.peer_enable.symbol : api.peer_disable.symbol);
}

bool device::can_enqueue(const backend::strided_copy &copy) const {
  const memory_kind from = copy.source.kind, to = copy.destination.kind;
  // The driver makes its caller do a copy within the host, after waiting for the stream.
  if (to == memory_kind::pageable || (m_memory.is_pinned(from) && m_memory.is_pinned(to)))
    return false;
  if (from != memory_kind::pageable) return true;
  return to == memory_kind::device && !copy.destination.is_opaque() && copy.size.is_one_row() &&
         copy.size.row_bytes <= max_inline_upload_bytes;
}

void device::copy_now(const backend::strided_copy &copy) {
  if (const std::shared_ptr<std::byte> landing = m_landings.borrow(copy)) {
    copy_now({{landing.get(), 0, 0, memory_kind::host, this}, copy.source, copy.size});
    std::memcpy(copy.destination.first, landing.get(), copy.size.row_bytes);
    return;
  }
  std::unique_ptr<backend::stream> line;
  if (const std::lock_guard lock(m_mutex); !m_copy_streams.empty()) {
    line = std::move(m_copy_streams.back());
    m_copy_streams.pop_back();
  }
  if (!line) line = std::make_unique<stream>(*this);
  try {
    if (!m_stager.copy(copy, static_cast<stream &>(*line).handle())) line->copy(copy);
  } catch (const backend::error &) {
    line->synchronize(); // Earlier rows may still be on their way.
    throw;
  }
  line->synchronize();
  const std::lock_guard lock(m_mutex);
  m_copy_streams.push_back(std::move(line));
}

std::unique_ptr<backend::image_maker> device::make_images() {
  return make_image_maker(*this, m_gpu);
}

backend::native_handle device::native_context() {
  return reinterpret_cast<backend::native_handle>(m_gpu.handle());
}

// Both functions below ask for the GPU first, since comparing contexts would open every GPU.
bool device::has_native_context(backend::native_handle handle) {
  return m_gpu.device_of(std::bit_cast<context_handle>(handle)) == m_gpu.device &&
         native_context() == handle;
}

bool device::can_adopt_stream(backend::native_handle handle) {
  context_handle home = nullptr;
  // A default stream belongs to whichever context is current, and there may be none.
  return m_gpu.usable_driver().stream_context(std::bit_cast<stream_handle>(handle), &home) !=
             status::success ||
         m_gpu.device_of(home).value_or(m_gpu.device) == m_gpu.device;
}

std::unique_ptr<backend::stream> device::adopt_stream(backend::native_handle handle) {
  return std::make_unique<stream>(*this, std::bit_cast<stream_handle>(handle));
}

std::unique_ptr<backend::marker> device::adopt_marker(backend::native_handle event) {
  return std::make_unique<marker>(m_gpu, std::bit_cast<event_handle>(event));
}

void device::prepare_thread_for_interop() { m_gpu.select(); }

} // namespace sheaf::cuda
