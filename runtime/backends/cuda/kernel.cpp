#include "runtime/backends/cuda/kernel.hpp"

#include "runtime/backends/cuda/backlog.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"
#include "runtime/jit/background.hpp"
#include "support/settings.hpp"

#include <bit>
#include <utility>

namespace sheaf::cuda {
namespace {

constexpr unsigned register_granule = 8;
constexpr unsigned max_registers_per_thread = 255;

/// The driver refuses the launch of a kernel that needs more, without saying why. Its compiler can
/// crash on one that needs far more.
constexpr std::size_t most_private_bytes = 512 << 10;

void require_private_memory(std::size_t bytes) {
  if (bytes > most_private_bytes)
    throw backend::error(backend::failure::kernel_not_supported,
                         "a work-item needs more than the GPU's 512 KiB of private memory");
}

constexpr std::uint64_t least_specialised_items = 4096;

unsigned query(context &gpu, function_handle handle, function_attribute attribute) {
  int value = 0;
  gpu.call(gpu.api.function_query, &value, attribute, handle);
  return static_cast<unsigned>(value);
}

void choose_block_size(context &gpu, function &code) {
  // In order of preference. Larger blocks leave more of a multiprocessor idle as they finish.
  for (const unsigned threads : {256U, 128U, 512U, 64U}) {
    if (threads > code.max_threads) continue;
    int blocks = 0;
    gpu.call(gpu.api.resident_blocks, &blocks, code.handle, static_cast<int>(threads),
             std::size_t{0});
    if (blocks * threads <= code.resident_threads) continue;
    code.best_threads = threads;
    code.resident_threads = blocks * threads;
  }
}

} // namespace

function_handle compile(context &gpu, const std::string &ptx, const char *entry,
                        unsigned max_registers) {
  std::string log(4096, '\0');
  jit_option options[] = {jit_option::error_log, jit_option::error_log_bytes,
                          jit_option::max_registers};
  // The driver takes numbers in place of pointers.
  void *values[] = {log.data(), std::bit_cast<void *>(log.size() - 1),
                    std::bit_cast<void *>(std::size_t{max_registers})};
  module_handle module = nullptr;
  backlog::issue_all_of(gpu);
  const status result = gpu.attempt(gpu.api.module_load, &module, ptx.c_str(),
                                    max_registers ? 3U : 2U, options, values);
  if (result == status::out_of_memory) gpu.api.fail(result, gpu.api.module_load.symbol);
  if (result != status::success) {
    std::string message = "the NVIDIA driver cannot compile the kernel: " +
                          gpu.api.describe(result, gpu.api.module_load.symbol);
    if (result == status::unsupported_ptx_version)
      message += ". Update the driver, or compile for an older architecture";
    if (log.front()) (message += '\n') += log.c_str();
    throw backend::error(backend::failure::build, message);
  }
  function_handle handle = nullptr;
  gpu.call(gpu.api.module_function, &handle, module, entry);
  return handle;
}

program::program(context &gpu, const kernel_limits &limits, ptx_image image)
    : m_gpu(gpu), m_limits(limits), m_image(std::move(image)) {
  if (!m_image.likely_strides.empty())
    m_likely = std::make_shared<program>(gpu, limits, m_image.with_strides(m_image.likely_strides));
}

std::shared_ptr<program> program::with_strides(std::span<const std::uint64_t> values) {
  if (m_likely && std::ranges::equal(values, m_image.likely_strides)) return m_likely;
  auto variant = std::make_shared<program>(m_gpu, m_limits, m_image.with_strides(values));
  // The general code can serve meanwhile.
  if (m_image.has_machine_code())
    jit::run_in_background([variant] { jit::unless_exiting([&] { variant->compile_ahead(); }); });
  return variant;
}

program &program::first_to_run() {
  const bool is_off = settings::current().specialise == settings::specialising::off;
  return m_likely && !is_off ? *m_likely : *this;
}

const function &program::function_for(bool wide, unsigned threads) {
  const function &unlimited = build_once(wide, 0);
  if (threads <= unlimited.max_threads) return unlimited;
  return build_once(wide, static_cast<unsigned>(divide_rounding_up(threads, threads_step)));
}

const function &program::build_once(bool wide, unsigned steps) {
  lazy_function &wanted = m_functions[wide][steps];
  if (wanted.ready.load(std::memory_order_acquire)) return wanted.code;
  const std::lock_guard lock(m_building);
  if (!wanted.ready.load()) build(wide, steps);
  return wanted.code;
}

void program::compile_ahead() {
  const driver &api = m_gpu.usable_driver();
  const std::lock_guard lock(m_building);
  if (m_functions[0][0].ready.load() || std::exchange(m_awaits_load, true)) return;
  if (m_image.has_machine_code() || !api.library_load.function ||
      m_image.largest_frame() > most_private_bytes)
    return;
  // If this fails, the load compiles again, and has the driver's log for its message.
  if (library_handle library = nullptr;
      api.library_load(&library, m_image.narrow_for_card().c_str(), nullptr, nullptr, 0U, nullptr,
                       nullptr, 0U) == status::success)
    api.library_kernel(&m_compiled_ahead, library, m_image.narrow_entry.c_str());
}

// While a kernel waits for the program, loading a module would stop all launches for good.
bool program::try_to_load() {
  const std::atomic<bool> &is_loaded = m_functions[0][0].ready;
  if (is_loaded.load(std::memory_order_acquire)) return true;
  if (const std::unique_lock lock(m_building, std::try_to_lock); lock && m_awaits_load)
    m_gpu.streams().if_idle([this]() noexcept {
      try {
        build(false, 0);
      } catch (const std::exception &) {
        m_awaits_load = false;
      }
    });
  return is_loaded.load(std::memory_order_acquire);
}

function_handle program::load(bool wide, unsigned steps) {
  if (wide || steps != 0) {
    const unsigned registers = steps ? m_limits.registers_per_block / (steps * threads_step) : 0;
    return compile(
        m_gpu, wide ? m_image.wide : m_image.narrow_for_card(),
        (wide ? m_image.wide_entry : m_image.narrow_entry).c_str(),
        std::min(registers / register_granule * register_granule, max_registers_per_thread));
  }
  if (m_image.has_machine_code()) try {
      return compile(m_gpu, m_image.cubin, m_image.narrow_entry.c_str(), 0);
    } catch (const backend::error &problem) {
      // A driver that is older than the toolkit may refuse its machine code, and still read the
      // PTX.
      if (problem.kind() != backend::failure::build) throw;
    }
  backlog::issue_all_of(m_gpu);
  if (function_handle handle = nullptr;
      m_compiled_ahead &&
      m_gpu.attempt(m_gpu.api.kernel_function, &handle, m_compiled_ahead) == status::success)
    return handle;
  return compile(m_gpu, m_image.narrow_for_card(), m_image.narrow_entry.c_str(), 0);
}

void program::build(bool wide, unsigned steps) {
  require_private_memory(m_image.largest_frame());
  function code{.handle = load(wide, steps),
                .starts_early = !wide && m_image.starts_early && m_gpu.has_early_starts};
  require_private_memory(query(m_gpu, code.handle, function_attribute::private_bytes));
  code.max_threads = query(m_gpu, code.handle, function_attribute::max_threads_per_block);
  choose_block_size(m_gpu, code);
  // More than 48 KiB of shared memory must be asked for. Asking costs nothing where less is used.
  code.max_dynamic_shared_bytes =
      m_limits.shared_bytes_per_block -
      query(m_gpu, code.handle, function_attribute::static_shared_bytes);
  m_gpu.call(m_gpu.api.function_set, code.handle, function_attribute::max_dynamic_shared_bytes,
             static_cast<int>(code.max_dynamic_shared_bytes));
  m_functions[wide][steps].code = code;
  m_functions[wide][steps].ready.store(true, std::memory_order_release);
  if (!wide && steps == 0) m_awaits_load = false;
}

kernel::kernel(const abi::kernel_descriptor &source, program &general, unsigned architecture,
               context &gpu, const kernel_limits &limits)
    : m_general(general), m_variants(
                              source, {abi::image_format::ptx, architecture},
                              [&gpu, limits, bytes = source.closure_size](
                                  const jit::image &made, const jit::image_request &) {
                                auto variant = std::make_shared<program>(
                                    gpu, limits, ptx_image(made.bytes, bytes, limits.capability));
                                if (settings::current().specialise == settings::specialising::eager)
                                  variant->function_for(false, 1);
                                else
                                  variant->compile_ahead();
                                return variant;
                              },
                              general.image().strides,
                              [&general](std::span<const std::uint64_t> values) {
                                return general.with_strides(values);
                              }) {
  descriptor = &source;
}

bool kernel::is_worth_specialising(const backend::kernel_launch &launch) {
  const auto &size = launch.geometry.global_size;
  return size[0] * size[1] * size[2] >= least_specialised_items;
}

program &kernel::program_for(const backend::kernel_launch &launch) const {
  // A variant may need more registers, so that fewer of its blocks run at once.
  if (needs_wide_entry(launch.geometry) || launch.is_cooperative) return m_general;
  if (program *const lowered = lowered_variant_for(launch)) return *lowered;
  auto *const quick =
      static_cast<program *>(m_variants.choose_quick(launch.closure, launch.geometry));
  return quick && (!m_general.image().has_machine_code() || quick->try_to_load()) ? *quick
                                                                                  : m_general;
}

program *kernel::lowered_variant_for(const backend::kernel_launch &launch) const {
  const abi::launch_geometry &shape = launch.geometry;
  if (auto *const variant = static_cast<program *>(m_variants.choose(launch.closure, shape))) {
    if (!variant->try_to_load()) return nullptr;
    if (descriptor->kind != abi::kernel_kind::nd_range) return variant;
    const std::uint64_t threads = shape.local_size[0] * shape.local_size[1] * shape.local_size[2];
    return threads <= variant->function_for(false, 1).max_threads ? variant : nullptr;
  }
  if (m_variants.is_cold() && is_worth_specialising(launch))
    m_variants.warm(m_clock.launch_at(ticks_now()));
  return nullptr;
}

} // namespace sheaf::cuda
