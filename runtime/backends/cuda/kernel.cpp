#include "runtime/backends/cuda/kernel.hpp"

#include "runtime/backends/cuda/launch_shape.hpp"

#include <bit>

namespace sheaf::cuda {
namespace {

constexpr unsigned register_granule = 8;
constexpr unsigned max_registers_per_thread = 255;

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

const function &ptx_module::function_for(bool wide, unsigned threads) {
  const function &unlimited = variant_for(wide, 0);
  if (threads <= unlimited.max_threads) return unlimited;
  return variant_for(wide, static_cast<unsigned>(divide_rounding_up(threads, threads_step)));
}

const function &ptx_module::variant_for(bool wide, unsigned steps) {
  variant &wanted = variants_[wide][steps];
  if (wanted.ready.load(std::memory_order_acquire)) return wanted.code;
  const std::lock_guard lock(building_);
  if (!wanted.ready.load()) {
    wanted.code = build(wide, steps);
    wanted.ready.store(true, std::memory_order_release);
  }
  return wanted.code;
}

function ptx_module::build(bool wide, unsigned steps) {
  const unsigned registers = steps ? limits_.registers_per_block / (steps * threads_step) : 0;
  function code;
  code.handle =
      compile(gpu_, without_entry(ptx_, wide ? abi::ptx_narrow_entry : abi::ptx_wide_entry),
              wide ? abi::ptx_wide_entry : abi::ptx_narrow_entry,
              std::min(registers / register_granule * register_granule, max_registers_per_thread));
  code.max_threads = query(gpu_, code.handle, function_attribute::max_threads_per_block);
  choose_block_size(gpu_, code);
  // More than 48 KiB must be asked for. Asking costs nothing where less is used.
  code.max_dynamic_shared_bytes = limits_.shared_bytes_per_block -
                                  query(gpu_, code.handle, function_attribute::static_shared_bytes);
  gpu_.call(gpu_.api.function_set, code.handle, function_attribute::max_dynamic_shared_bytes,
            static_cast<int>(code.max_dynamic_shared_bytes));
  return code;
}

program::program(context &gpu, const kernel_limits &limits, const abi::kernel_image &image)
    : gpu_(gpu), limits_(limits), general_(gpu, limits, static_cast<const char *>(image.data)),
      reserved_bytes_(reserved_local_bytes(general_.ptx())),
      strides_(find_strides(general_.ptx())) {}

ptx_module *program::find(const void *closure, std::size_t among) {
  const auto agrees = [&](const stride_field &field, std::uint64_t value) {
    return field.value_in(closure) == value;
  };
  for (const specialisation &known : std::span(specialisations_, among))
    if (std::equal(strides_.begin(), strides_.end(), known.strides.begin(), agrees))
      return known.code.get();
  return among == max_specialisations ? &general_ : nullptr;
}

ptx_module &program::specialised_for(const void *closure) {
  if (strides_.empty()) return general_;
  if (ptx_module *known = find(closure, count_.load(std::memory_order_acquire))) return *known;
  const std::lock_guard lock(adding_);
  const std::size_t count = count_.load();
  if (ptx_module *known = find(closure, count)) return *known;

  specialisation fresh{
      {},
      std::make_unique<ptx_module>(gpu_, limits_,
                                   with_constant_strides(general_.ptx(), strides_, closure))};
  for (const stride_field &field : strides_) fresh.strides.push_back(field.value_in(closure));
  specialisations_[count] = std::move(fresh);
  count_.store(count + 1, std::memory_order_release);
  return *specialisations_[count].code;
}

} // namespace sheaf::cuda
