// A context on the test driver, and short ways to make things in it.
#pragma once

#include <level_zero/ze_api.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(...) ((__VA_ARGS__) ? void() : probe::fail(__FILE__, __LINE__, #__VA_ARGS__))
#define ZE(...) CHECK((__VA_ARGS__) == ZE_RESULT_SUCCESS)

namespace probe {

[[noreturn]] inline void fail(const char *file, int line, const char *what) {
  std::fprintf(stderr, "%s:%d: not %s\n", file, line, what);
  std::_Exit(1);
}

inline constexpr std::uint64_t forever = UINT64_MAX;
inline constexpr ze_event_scope_flags_t host_scope = ZE_EVENT_SCOPE_FLAG_HOST;
inline constexpr ze_event_scope_flags_t device_scope = ZE_EVENT_SCOPE_FLAG_DEVICE;

/// probe/add.cl, compiled.
inline std::string spirv;

template <class Structure> Structure typed(ze_structure_type_t type) {
  Structure blank{};
  blank.stype = type;
  return blank;
}

struct session {
  ze_driver_handle_t driver = nullptr;
  ze_device_handle_t device = nullptr;
  ze_context_handle_t context = nullptr;
  ze_event_pool_handle_t pool = nullptr;
  std::uint32_t events = 0;
  /// Immediate.
  ze_command_list_handle_t list = nullptr;

  session() {
    std::uint32_t one = 1;
    ZE(zeInit(0));
    ZE(zeDriverGet(&one, &driver));
    ZE(zeDeviceGet(driver, &one, &device));
    const auto how = typed<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    ZE(zeContextCreate(driver, &how, &context));
    use_pool(ZE_EVENT_POOL_FLAG_HOST_VISIBLE);
    list = immediate_list();
  }

  void use_pool(ze_event_pool_flags_t flags) {
    const ze_event_pool_desc_t how{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, flags, 1000};
    ZE(zeEventPoolCreate(context, &how, 0, nullptr, &pool));
  }

  ze_event_handle_t event(ze_event_scope_flags_t scope = host_scope) {
    const ze_event_desc_t how{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, events++, scope, 0};
    ze_event_handle_t made = nullptr;
    ZE(zeEventCreate(pool, &how, &made));
    return made;
  }

  static ze_command_queue_desc_t queue_in(std::uint32_t group) {
    auto how = typed<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
    how.ordinal = group;
    return how;
  }

  ze_command_list_handle_t immediate_list(ze_command_queue_desc_t how = queue_in(0)) const {
    ze_command_list_handle_t made = nullptr;
    ZE(zeCommandListCreateImmediate(context, device, &how, &made));
    // The loader's check of handle lifetimes takes a new immediate list for a closed one.
    ZE(zeCommandListReset(made));
    return made;
  }

  ze_command_list_handle_t ordinary_list() const {
    const auto how = typed<ze_command_list_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
    ze_command_list_handle_t made = nullptr;
    ZE(zeCommandListCreate(context, device, &how, &made));
    return made;
  }

  ze_command_queue_handle_t queue(ze_command_queue_desc_t how = queue_in(0)) const {
    ze_command_queue_handle_t made = nullptr;
    ZE(zeCommandQueueCreate(context, device, &how, &made));
    return made;
  }

  static ze_fence_handle_t fence(ze_command_queue_handle_t queue) {
    const auto how = typed<ze_fence_desc_t>(ZE_STRUCTURE_TYPE_FENCE_DESC);
    ze_fence_handle_t made = nullptr;
    ZE(zeFenceCreate(queue, &how, &made));
    return made;
  }

  /// Both hold 1,024 numbers.
  int *host_memory() const {
    const auto how = typed<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
    void *made = nullptr;
    ZE(zeMemAllocHost(context, &how, 4096, 0, &made));
    return static_cast<int *>(made);
  }
  int *device_memory() const {
    void *made = nullptr;
    ZE(allocate_on_device(4096, &made));
    return static_cast<int *>(made);
  }
  ze_result_t allocate_on_device(std::size_t bytes, void **made) const {
    const auto how = typed<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    return zeMemAllocDevice(context, &how, bytes, 0, device, made);
  }

  /// Holds the list's later commands until the host signals the result.
  ze_event_handle_t gate() {
    ze_event_handle_t closed = event();
    ZE(zeCommandListAppendWaitOnEvents(list, 1, &closed));
    return closed;
  }
  void barrier(ze_event_handle_t signal = nullptr) const {
    ZE(zeCommandListAppendBarrier(list, signal, 0, nullptr));
  }
  void finish(ze_event_scope_flags_t scope = host_scope) {
    ze_event_handle_t end = event(scope);
    barrier(end);
    ZE(zeEventHostSynchronize(end, forever));
  }

  void fill(void *first, int value, std::size_t bytes = 4096) const {
    ZE(zeCommandListAppendMemoryFill(list, first, &value, 4, bytes, nullptr, 0, nullptr));
  }
  void copy(void *to, const void *from, std::size_t bytes = 4096) const {
    ZE(zeCommandListAppendMemoryCopy(list, to, from, bytes, nullptr, 0, nullptr));
  }

  ze_result_t build(const std::string &input, ze_module_format_t format, ze_module_handle_t *made,
                    ze_module_build_log_handle_t *log = nullptr) const {
    auto how = typed<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
    how.format = format;
    how.inputSize = input.size();
    how.pInputModule = reinterpret_cast<const std::uint8_t *>(input.data());
    return zeModuleCreate(context, device, &how, made, log);
  }

  ze_module_handle_t module() const {
    ze_module_handle_t made = nullptr;
    ZE(build(spirv, ZE_MODULE_FORMAT_IL_SPIRV, &made));
    return made;
  }

  static ze_kernel_handle_t kernel(ze_module_handle_t module) {
    const ze_kernel_desc_t how{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "add"};
    ze_kernel_handle_t made = nullptr;
    ZE(zeKernelCreate(module, &how, &made));
    return made;
  }

  /// Adds to each of `to` its neighbour's counterpart in `from`, which the kernel reaches
  /// indirectly.
  void add(ze_kernel_handle_t code, int *to, const int *from) const {
    ZE(zeKernelSetArgumentValue(code, 0, sizeof to, static_cast<void *>(&to)));
    ZE(zeKernelSetArgumentValue(code, 1, sizeof from, static_cast<void *>(&from)));
    ZE(zeKernelSetArgumentValue(code, 2, 64 * sizeof(int), nullptr));
    ZE(zeKernelSetGroupSize(code, 64, 1, 1));
    const ze_group_count_t groups{16, 1, 1};
    ZE(zeCommandListAppendLaunchKernel(list, code, &groups, nullptr, 0, nullptr));
  }
};

void check_behaviour();
void check_kernels();
void check_failures();
/// Each in a process of its own, so call it before any other.
void check_rules(bool with_kernels);

} // namespace probe
