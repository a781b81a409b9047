#include "runtime/backends/opencl/context.hpp"

#include "support/system/threads.hpp"

namespace sheaf::opencl {

using backend::memory_kind;

context::context(cl_platform_id platform, std::vector<cl_device_id> devices, memory_model model)
    : platform(platform), model(model), m_devices(std::move(devices)) {
#define SHEAF_RESOLVE(name)                                                                        \
  m_more.name.function = reinterpret_cast<decltype(::name) *>(                                     \
      api.clGetExtensionFunctionAddressForPlatform(platform, #name));
  SHEAF_OPENCL_EXTENSION_CALLS(SHEAF_RESOLVE)
#undef SHEAF_RESOLVE
}

context::context(const context &like, cl_context adopted)
    : platform(like.platform), model(like.model), m_more(like.m_more), m_adopted(adopted) {}

cl_context context::handle() {
  if (const cl_context known = m_handle.load(std::memory_order_acquire)) return known;
  const std::lock_guard lock(m_mutex);
  if (m_handle.load()) return m_handle.load();
  if (m_adopted) {
    retain(m_adopted);
    return m_handle = m_adopted;
  }
  const signals_blocked for_drivers_threads;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              std::bit_cast<cl_context_properties>(platform), 0};
  return m_handle = create(api.clCreateContext, properties, static_cast<cl_uint>(m_devices.size()),
                           m_devices.data(), nullptr, nullptr);
}

void *context::allocate(cl_device_id device, cl_device_svm_capabilities svm, memory_kind kind,
                        std::size_t bytes, cl_uint alignment, bool is_oversized) {
  // CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL, which is not in Khronos's headers.
  constexpr cl_mem_flags any_size = 1U << 23;
  const cl_context own = handle();
  if (model == memory_model::usm) {
    const cl_mem_properties_intel relaxed[] = {CL_MEM_FLAGS, any_size, 0};
    const cl_mem_properties_intel *const properties = is_oversized ? relaxed : nullptr;
    if (kind == memory_kind::host)
      return m_more.clHostMemAllocINTEL(own, properties, bytes, alignment, nullptr);
    const auto &allocator =
        kind == memory_kind::shared ? m_more.clSharedMemAllocINTEL : m_more.clDeviceMemAllocINTEL;
    return allocator(own, device, properties, bytes, alignment, nullptr);
  }

  cl_svm_mem_flags flags = CL_MEM_READ_WRITE | (is_oversized ? any_size : 0);
  if (kind != memory_kind::device)
    flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER | (svm & CL_DEVICE_SVM_ATOMICS ? CL_MEM_SVM_ATOMICS : 0);
  void *const first = api.clSVMAlloc(own, flags, bytes, alignment);
  if (!first) return nullptr;
  const std::lock_guard lock(m_mutex);
  m_svm_blocks.emplace(first, bytes);
  ++m_svm_generation;
  return first;
}

void context::free(void *first) noexcept {
  if (model == memory_model::usm) {
    m_more.clMemFreeINTEL(m_handle.load(), first);
    return;
  }
  const std::lock_guard lock(m_mutex);
  m_svm_blocks.erase(first);
  ++m_svm_generation;
  api.clSVMFree(m_handle.load(), first);
}

bool context::knows(const void *address) {
  if (model == memory_model::svm) {
    const std::lock_guard lock(m_mutex);
    const auto block = m_svm_blocks.lower_bound(address);
    return block != m_svm_blocks.end() &&
           to_native(address) - to_native(block->first) < block->second;
  }
  cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
  return m_more.clGetMemAllocInfoINTEL(handle(), address, CL_MEM_ALLOC_TYPE_INTEL, sizeof type,
                                       &type, nullptr) == CL_SUCCESS &&
         type != CL_MEM_TYPE_UNKNOWN_INTEL;
}

void context::copy(cl_command_queue queue, void *to, const void *from, std::size_t bytes,
                   cl_event *done) const {
  call(model == memory_model::usm ? m_more.clEnqueueMemcpyINTEL : api.clEnqueueSVMMemcpy, queue,
       CL_FALSE, to, from, bytes, 0, nullptr, done);
}

void context::fill(cl_command_queue queue, void *first, std::span<const std::byte> pattern,
                   std::size_t bytes, cl_event *done) const {
  call(model == memory_model::usm ? m_more.clEnqueueMemFillINTEL : api.clEnqueueSVMMemFill, queue,
       first, pattern.data(), pattern.size(), bytes, 0, nullptr, done);
}

void context::migrate(cl_command_queue queue, const void *first, std::size_t bytes,
                      cl_event *done) const {
  if (model == memory_model::usm && m_more.clEnqueueMigrateMemINTEL.function)
    m_more.clEnqueueMigrateMemINTEL(queue, first, bytes, 0, 0, nullptr, done);
}

void context::set_pointer(cl_kernel kernel, cl_uint index, const void *address) const {
  call(model == memory_model::usm ? m_more.clSetKernelArgMemPointerINTEL
                                  : api.clSetKernelArgSVMPointer,
       kernel, index, address);
}

void context::allow_indirect_access(cl_kernel kernel, cl_device_svm_capabilities svm,
                                    bool to_shared, std::uint64_t &seen) {
  if (model == memory_model::usm) {
    if (seen != 0) return;
    constexpr cl_bool yes = CL_TRUE;
    for (const cl_kernel_exec_info kind : {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      if (to_shared || kind != CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL)
        call(api.clSetKernelExecInfo, kernel, kind, sizeof yes, &yes);
    seen = 1;
    return;
  }

  // SVM has no such switch. Unless all memory is reachable anyway, the kernel is told every block.
  if ((svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 || seen == m_svm_generation.load()) return;
  const std::lock_guard lock(m_mutex);
  std::vector<const void *> blocks;
  blocks.reserve(m_svm_blocks.size());
  for (const auto &[first, bytes] : m_svm_blocks) blocks.push_back(first);
  if (!blocks.empty())
    call(api.clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
         blocks.size() * sizeof(void *), static_cast<const void *>(blocks.data()));
  seen = m_svm_generation.load();
}

counted<cl_program> context::program_from(std::string_view module) {
  // The extension is the only way to load SPIR-V in OpenCL 2.0.
  const auto &entry = m_more.clCreateProgramWithILKHR;
  return counted(create(entry.function ? entry : api.clCreateProgramWithIL, handle(), module.data(),
                        module.size()));
}

} // namespace sheaf::opencl
