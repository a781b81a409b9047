// The test driver's entry points for modules and launches.
#include "tests/unit/cuda/test_driver_state.hpp"

#include "runtime/backends/cuda/mover.hpp"

#include <cstring>

using namespace test_driver;

namespace {

constexpr unsigned default_shared_limit = 48 * 1024;

unsigned threads_with(unsigned registers) { return 65536 / registers / 128 * 128; }

/// From a declaration such as `.b8 sheaf_kernel_param_1[16]`. Without a size it is a pointer.
std::size_t closure_bytes(const std::string &ptx, const std::string &entry) {
  const std::string start = entry + "_param_1[";
  const std::size_t at = ptx.find(start);
  return at == std::string::npos ? sizeof(void *) : std::stoul(ptx.substr(at + start.size(), 8));
}

template <class T> T parameter(void **parameters, int index) {
  return *static_cast<const T *>(parameters[index]);
}

/// What the back end's own kernels do with their parameters.
status enqueue_fill(stream_handle stream, void **parameters) {
  auto *first = parameter<std::byte *>(parameters, 0);
  const auto *pattern = parameter<const std::byte *>(parameters, 4);
  const auto number = [&](int index) { return parameter<std::size_t>(parameters, index); };
  const std::size_t width = number(1), rows = number(2), pitch = number(3), period = number(5);
  if ((number(0) | width | pitch | number(4) | period) % number(6) != 0)
    return violate("the fill kernel would make a misaligned access");
  return enqueue(stream, [=] {
    touch(first, (rows - 1) * pitch + width);
    touch(pattern, period);
    for (std::size_t row = 0; row < rows; ++row)
      for (std::size_t at = 0; at < width; ++at) first[row * pitch + at] = pattern[at % period];
  });
}

status enqueue_row_copy(const launch &request, void **parameters) {
  std::array<std::size_t, 8> numbers{};
  for (int index = 0; index < 8; ++index)
    numbers[index] = parameter<std::size_t>(parameters, index);
  auto *to = parameter<std::byte *>(parameters, 0);
  const auto *from = parameter<const std::byte *>(parameters, 3);
  const std::size_t across = parameter<unsigned>(parameters, 8);
  if ((numbers[0] | numbers[1] | numbers[3] | numbers[4] | numbers[6]) % 16 != 0)
    return violate("the copy kernel would make a misaligned access");
  // Only what the grid covers is copied.
  const std::size_t width = std::min(numbers[6], across * request.block[0] * 16);
  const std::size_t rows = std::min(numbers[7], request.grid[0] / across * request.block[1]);
  return enqueue(request.stream, [=] {
    for (std::size_t slice = 0; slice < request.grid[1]; ++slice)
      for (std::size_t row = 0; row < rows; ++row)
        std::memcpy(to + row * numbers[1] + slice * numbers[2],
                    from + row * numbers[4] + slice * numbers[5], width);
  });
}

status enqueue_movement(const launch &request, void **parameters) {
  const auto work = parameter<sheaf::cuda::movement>(parameters, 1);
  const auto address = [](const void *first) { return reinterpret_cast<std::uintptr_t>(first); };
  if ((address(work.to) | address(work.from) | work.bytes) % work.unit != 0)
    return violate("the mover would make a misaligned access");
  if (work.signal && request.grid[0] != 1) return violate("the mover would signal too soon");
  control().movements.push_back(request);
  return enqueue(request.stream, [=] {
    if (touch(work.to, work.bytes) == memory::pageable ||
        (work.from && touch(work.from, work.bytes) == memory::pageable))
      violate("the mover would touch pageable memory");
    for (std::size_t at = 0; at < work.bytes; ++at)
      work.to[at] = work.from ? work.from[at] : work.pattern[at % work.unit];
    if (work.signal) std::atomic_ref(*work.signal).store(work.ticket);
  });
}

status check_limits(const launch &request, const opaque_function &function) {
  const auto &[grid, block] = std::tie(request.grid, request.block);
  const unsigned threads = block[0] * block[1] * block[2];
  if (function.owner != current_context()) return violate("the function is another context's");
  if (grid[0] - 1 >= 0x7fffffff || grid[1] - 1 >= 65535 || grid[2] - 1 >= 65535)
    return violate("the grid is empty or too large");
  if (threads - 1 >= 1024 || block[2] > 64) return violate("the block is empty or too large");
  if (threads > threads_with(function.registers))
    return violate("the block needs too many registers", status::launch_out_of_resources);
  if (request.shared_bytes > function.max_dynamic_shared_bytes)
    return violate("the function has not been allowed this much shared memory");
  return status::success;
}

} // namespace

status test_driver::start_last_launch_early() {
  launch &last = (the_state().last_launch_moves ? control().movements : control().launches).back();
  const std::string &code = control().modules[last.module];
  last.starts_early = true;
  if (control().cards[last.card] < 90) return violate("the card has no early starts");
  if (!code.starts_with("\177ELF") &&
      (code.find("{\n\tgriddepcontrol.wait;") == code.npos || code.find(".nc.") != code.npos))
    return violate("the kernel could read before the one ahead has written");
  return status::success;
}

extern "C" {

status cuModuleLoadDataEx(module_handle *module, const void *image, unsigned count,
                          jit_option *options, void **values) {
  return entry(__func__, needs::context, [&] {
    std::map<jit_option, void *> chosen;
    for (unsigned index = 0; index < count; ++index) chosen[options[index]] = values[index];
    const auto number = [&](jit_option key) { return reinterpret_cast<std::size_t>(chosen[key]); };

    const std::string ptx = static_cast<const char *>(image);
    if (ptx.find(".version") == std::string::npos) {
      std::strncpy(static_cast<char *>(chosen[jit_option::error_log]), "line 1: no .version",
                   number(jit_option::error_log_bytes));
      return status::invalid_ptx;
    }
    const auto limit = static_cast<unsigned>(number(jit_option::max_registers));
    control().blocking_loads += has_work();
    control().modules.push_back(ptx);
    the_state().loaded.push_back(
        {ptx, std::min(control().registers, limit ? limit : 255), control().modules.size() - 1});
    *module = &the_state().loaded.back();
    return status::success;
  });
}

status cuModuleGetFunction(function_handle *function, module_handle module, const char *name) {
  return entry(__func__, needs::context, [&] {
    if (module->ptx.find(std::string(".entry ") + name + "(") == std::string::npos)
      return violate("the module has no such entry", status::not_found);
    const unsigned fixed = control().static_shared_bytes;
    the_state().functions.push_back({current_context(), name, closure_bytes(module->ptx, name),
                                     module->registers, fixed, default_shared_limit - fixed,
                                     module->index});
    *function = &the_state().functions.back();
    return status::success;
  });
}

status cuLibraryLoadData(library_handle *library, const void *image, jit_option *, void **,
                         unsigned, int *, void **, unsigned) {
  return entry(__func__, needs::init, [&] {
    the_state().libraries.push_back({static_cast<const char *>(image)});
    *library = &the_state().libraries.back();
  });
}

status cuLibraryGetKernel(kernel_handle *kernel, library_handle library, const char *name) {
  return entry(__func__, needs::init, [&] {
    the_state().kernels.push_back({library, name});
    *kernel = &the_state().kernels.back();
  });
}

status cuKernelGetFunction(function_handle *function, kernel_handle kernel) {
  module_handle module = nullptr;
  const status result =
      cuModuleLoadDataEx(&module, kernel->library->ptx.c_str(), 0, nullptr, nullptr);
  return result == status::success ? cuModuleGetFunction(function, module, kernel->entry.c_str())
                                   : result;
}

status cuFuncGetAttribute(int *value, function_attribute attribute, function_handle function) {
  return entry(__func__, needs::context, [&] {
    *value = static_cast<int>(attribute == function_attribute::max_threads_per_block
                                  ? std::min(threads_with(function->registers), 1024U)
                              : attribute == function_attribute::static_shared_bytes
                                  ? function->static_shared_bytes
                                  : 0);
  });
}

status cuFuncSetAttribute(function_handle function, function_attribute attribute, int value) {
  return entry(__func__, needs::context, [&] {
    if (attribute != function_attribute::max_dynamic_shared_bytes ||
        value + function->static_shared_bytes > shared_bytes_per_block)
      return violate("asks for more shared memory than the card has");
    function->max_dynamic_shared_bytes = value;
    return status::success;
  });
}

status cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, function_handle function,
                                                   int threads, std::size_t) {
  return entry(__func__, needs::context, [&] {
    *blocks = std::min<int>(std::min(threads_with(function->registers), 2048U) / threads, 32);
  });
}

status cuLaunchKernel(function_handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                      stream_handle stream, void **parameters, void **) {
  return entry(__func__, needs::context, [&] {
    launch request{current_context()->card,
                   stream,
                   function->entry,
                   {grid_x, grid_y, grid_z},
                   {block_x, block_y, block_z},
                   shared_bytes,
                   {},
                   {}};
    if (const status result = check_limits(request, *function); result != status::success)
      return result;
    if (function->entry == "sheaf_fill") return enqueue_fill(stream, parameters);
    if (function->entry == "sheaf_copy_rows") return enqueue_row_copy(request, parameters);

    request.module = function->module;
    the_state().last_launch_moves = function->entry == "sheaf_kernel_move";
    if (the_state().last_launch_moves) return enqueue_movement(request, parameters);
    request.parameters = parameter<sheaf::abi::ptx_launch>(parameters, 0);
    if (control().modules[request.module].find(
            "_param_0[" + std::to_string(sizeof(sheaf::abi::ptx_printing_launch)) + ']') !=
        std::string::npos)
      control().channel = parameter<sheaf::abi::ptx_printing_launch>(parameters, 0).channel;
    const auto *closure = static_cast<const std::byte *>(parameters[1]);
    request.closure.assign(closure, closure + function->closure_bytes);
    control().launches.push_back(request);
    if (std::getenv("TEST_CUDA_SHOW_GRIDS")) std::printf("%u threads\n", grid_x * block_x);
    return enqueue(stream, [request] {
      if (control().run_kernel) request.stream->owner->fault = control().run_kernel(request);
    });
  });
}

// Is logged as cuLaunchKernel.
status cuLaunchKernelEx(const launch_description *how, function_handle function, void **parameters,
                        void **extra) {
  const std::lock_guard lock(the_state().mutex);
  const auto &[grid, block, shared_bytes, stream, attributes, count] = *how;
  const status result = cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1],
                                       block[2], shared_bytes, stream, parameters, extra);
  return result == status::success && count != 0 ? start_last_launch_early() : result;
}

} // extern "C"
