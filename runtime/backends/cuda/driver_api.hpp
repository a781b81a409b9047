// The part of the CUDA driver's binary interface that Sheaf uses, so that building needs no
// toolkit. The first list of calls exists from CUDA 11.0 on. Where cuda.h is installed, a test
// compares this file with it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheaf::cuda {

using context_handle = struct opaque_context *;
using module_handle = struct opaque_module *;
using function_handle = struct opaque_function *;
using library_handle = struct opaque_library *;
using kernel_handle = struct opaque_kernel *;
using stream_handle = struct opaque_stream *;
using event_handle = struct opaque_event *;
using array_handle = struct opaque_array *;
using mipmap_handle = struct opaque_mipmap *;
using graph_handle = struct opaque_graph *;
using graph_node_handle = struct opaque_graph_node *;
using ready_graph_handle = struct opaque_ready_graph *;

inline constexpr int oldest_driver_version = 11000;

enum class status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  deinitialized = 4,
  no_device = 100,
  invalid_context = 201,
  no_binary_for_gpu = 209,
  ecc_uncorrectable = 214,
  invalid_ptx = 218,
  nvlink_uncorrectable = 220,
  jit_compiler_not_found = 221,
  unsupported_ptx_version = 222,
  contained = 226,
  invalid_handle = 400,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  launch_out_of_resources = 701,
  launch_timeout = 702,
  peer_access_already_enabled = 704,
  peer_access_not_enabled = 705,
  assert_failed = 710,
  hardware_stack_error = 714,
  illegal_instruction = 715,
  misaligned_address = 716,
  invalid_address_space = 717,
  invalid_pc = 718,
  launch_failed = 719,
  tensor_memory_leak = 721,
  not_supported = 801,
  mps_client_terminated = 810,
  external_device = 911
};

enum class device_attribute : int {
  max_threads_per_block = 1,
  max_block_x = 2,
  max_block_y = 3,
  max_block_z = 4,
  max_registers_per_block = 12,
  clock_khz = 13,
  multiprocessors = 16,
  ecc_enabled = 32,
  pci_bus = 33,
  pci_device = 34,
  memory_clock_khz = 36,
  memory_bus_bits = 37,
  l2_cache_bytes = 38,
  threads_per_multiprocessor = 39,
  pci_domain = 50,
  capability_major = 75,
  capability_minor = 76,
  shared_memory_per_multiprocessor = 81,
  managed_memory = 83,
  host_native_atomics = 86,
  concurrent_managed_access = 89,
  cooperative_launch = 95,
  max_shared_memory_opt_in = 97,
  virtual_memory = 102,
  blocks_per_multiprocessor = 106,
  reserved_shared_memory_per_block = 111,
  pci_model_and_vendor = 139,

  // The limits of images.
  texture_alignment = 14,
  texture_2d_width = 22,
  texture_2d_height = 23,
  texture_3d_width = 24,
  texture_3d_height = 25,
  texture_3d_depth = 26,
  texture_2d_layered_width = 27,
  texture_2d_layered_height = 28,
  texture_2d_layers = 29,
  texture_1d_layered_width = 42,
  texture_1d_layers = 43,
  gather_width = 45,
  gather_height = 46,
  texture_pitch_alignment = 51,
  pitched_width = 70,
  pitched_height = 71,
  max_texture_pitch = 72,
  mipmap_2d_width = 73,
  mipmap_2d_height = 74
};

enum class function_attribute : int {
  max_threads_per_block = 0,
  static_shared_bytes = 1,
  private_bytes = 3,
  max_dynamic_shared_bytes = 8
};

enum class jit_option : int { max_registers = 0, error_log = 5, error_log_bytes = 6 };

enum class peer_attribute : int { access = 2, native_atomics = 3 };

inline constexpr unsigned stream_non_blocking = 1;
inline constexpr int capture_relaxed = 2;
inline constexpr unsigned event_untimed = 2;
inline constexpr unsigned host_portable_and_mapped = 1 | 2;
inline constexpr unsigned managed_attach_global = 1;
inline constexpr int pointer_memory_type = 2;
inline constexpr unsigned memory_type_array = 3;
inline constexpr unsigned memory_type_unified = 4;
inline constexpr unsigned array_layered = 1;
inline constexpr unsigned array_allows_surfaces = 2;
inline constexpr unsigned array_allows_gather = 8;
inline constexpr unsigned texture_reads_integers = 1;
inline constexpr unsigned texture_normalised = 2;
inline constexpr unsigned texture_exact_trilinear = 0x20;

enum class array_format : int { u8 = 1, u16, u32, s8 = 8, s16, s32, f16 = 0x10, f32 = 0x20 };
enum class address_mode : int { wrap, clamp, mirror, border };
enum class resource_kind : int { array = 0, mipmap = 1, pitched = 3 };

/// CUDA_ARRAY3D_DESCRIPTOR. Unused axes are zero, and layers lie along `depth`.
struct array_description {
  std::size_t width = 0, height = 0, depth = 0;
  array_format format = array_format::u8;
  unsigned channels = 0;
  unsigned flags = 0;
};

/// CUDA_RESOURCE_DESC. Only pitched memory has more than a `memory`.
struct resource {
  resource_kind kind{};
  void *memory = nullptr;
  array_format format = array_format::u8;
  unsigned channels = 0;
  std::size_t width = 0, height = 0, pitch_bytes = 0;
  int reserved[22] = {};
  unsigned flags = 0;
};

/// CUDA_TEXTURE_DESC.
struct texture_description {
  address_mode addressing[3] = {};
  int linear = 0;
  unsigned flags = 0;
  unsigned anisotropy = 0;
  int linear_between_levels = 0;
  float level_bias = 0, min_level = 0, max_level = 0;
  float border[4] = {};
  int reserved[12] = {};
};

/// CUmemLocation, for a device.
struct memory_location {
  int kind = 1;
  int device = 0;
};

/// CUmemAllocationProp, for pinned memory that is not exported.
struct physical_description {
  int kind = 1;
  int exported_as = 0;
  memory_location location;
  void *windows_attributes = nullptr;
  std::uint64_t flags = 0;
};

enum class page_rights : int { none = 0, read = 1, read_write = 3 };

/// CUmemAccessDesc.
struct access_description {
  memory_location location;
  page_rights rights = page_rights::none;
};

/// One end of a `box_copy`.
struct box_side {
  std::size_t x_bytes = 0, y = 0, z = 0, level = 0;
  unsigned memory_type = memory_type_unified;
  const void *host = nullptr;
  const void *address = nullptr;
  void *array = nullptr;
  void *reserved = nullptr;
  std::size_t pitch_bytes = 0;
  std::size_t rows_per_slice = 0;
};

/// CUDA_MEMCPY3D.
struct box_copy {
  box_side source, destination;
  std::size_t row_bytes = 0, rows = 0, slices = 0;
};

/// CUDA_KERNEL_NODE_PARAMS_v2.
struct kernel_node_description {
  function_handle function = nullptr;
  unsigned grid[3] = {}, block[3] = {};
  unsigned shared_bytes = 0;
  void **arguments = nullptr;
  void **extra = nullptr;
  kernel_handle kernel = nullptr;
  context_handle context = nullptr;
};

/// CUlaunchAttribute, for a launch that may start early.
struct early_start_attribute {
  int kind = 6;
  alignas(8) int is_allowed = 1;
  int rest[15] = {};
};

/// CUlaunchConfig.
struct launch_description {
  unsigned grid[3] = {}, block[3] = {};
  unsigned shared_bytes = 0;
  stream_handle stream = nullptr;
  const early_start_attribute *attributes = nullptr;
  unsigned attribute_count = 0;
};

/// CUgraphEdgeData, for an edge between kernels of which the second may start early.
struct early_edge {
  unsigned char from_port = 1, to_port = 0, kind = 1;
  unsigned char reserved[5] = {};
};

/// CUDA_MEMSET_NODE_PARAMS.
struct memset_node_description {
  void *first = nullptr;
  std::size_t pitch_bytes = 0;
  unsigned value = 0, element_bytes = 0;
  std::size_t width = 0, rows = 0;
};

// X(name here, exported symbol, parameters). All return a `status`. Device addresses, which the
// driver declares as 64-bit integers, are pointers here.
#define SHEAF_CUDA_ENTRY_POINTS(X)                                                                 \
  X(driver_version, cuDriverGetVersion, (int *))                                                   \
  X(init, cuInit, (unsigned))                                                                      \
  X(error_name, cuGetErrorName, (status, const char **))                                           \
  X(error_text, cuGetErrorString, (status, const char **))                                         \
  X(device_count, cuDeviceGetCount, (int *))                                                       \
  X(device_get, cuDeviceGet, (int *, int))                                                         \
  X(device_name, cuDeviceGetName, (char *, int, int))                                              \
  X(device_uuid, cuDeviceGetUuid, (unsigned char *, int))                                          \
  X(device_memory, cuDeviceTotalMem_v2, (std::size_t *, int))                                      \
  X(device_query, cuDeviceGetAttribute, (int *, device_attribute, int))                            \
  X(context_retain, cuDevicePrimaryCtxRetain, (context_handle *, int))                             \
  X(context_current, cuCtxGetCurrent, (context_handle *))                                          \
  X(context_select, cuCtxSetCurrent, (context_handle))                                             \
  X(memory_free_and_total, cuMemGetInfo_v2, (std::size_t *, std::size_t *))                        \
  X(context_device, cuCtxGetDevice, (int *))                                                       \
  X(peer_query, cuDeviceGetP2PAttribute, (int *, peer_attribute, int, int))                        \
  X(peer_enable, cuCtxEnablePeerAccess, (context_handle, unsigned))                                \
  X(peer_disable, cuCtxDisablePeerAccess, (context_handle))                                        \
  X(allocate_device, cuMemAlloc_v2, (void **, std::size_t))                                        \
  X(allocate_managed, cuMemAllocManaged, (void **, std::size_t, unsigned))                         \
  X(allocate_host, cuMemHostAlloc, (void **, std::size_t, unsigned))                               \
  X(free_device, cuMemFree_v2, (void *))                                                           \
  X(free_host, cuMemFreeHost, (void *))                                                            \
  X(pointer_query, cuPointerGetAttribute, (void *, int, const void *))                             \
  X(prefetch, cuMemPrefetchAsync, (const void *, std::size_t, int, stream_handle))                 \
  X(advise, cuMemAdvise, (const void *, std::size_t, int, int))                                    \
  X(copy, cuMemcpyAsync, (void *, const void *, std::size_t, stream_handle))                       \
  X(copy_box, cuMemcpy3DAsync_v2, (const box_copy *, stream_handle))                               \
  X(set_8, cuMemsetD8Async, (void *, std::uint8_t, std::size_t, stream_handle))                    \
  X(set_16, cuMemsetD16Async, (void *, std::uint16_t, std::size_t, stream_handle))                 \
  X(set_32, cuMemsetD32Async, (void *, std::uint32_t, std::size_t, stream_handle))                 \
  X(array_create, cuArray3DCreate_v2, (array_handle *, const array_description *))                 \
  X(array_destroy, cuArrayDestroy, (array_handle))                                                 \
  X(mipmap_create, cuMipmappedArrayCreate, (mipmap_handle *, const array_description *, unsigned)) \
  X(mipmap_level, cuMipmappedArrayGetLevel, (array_handle *, mipmap_handle, unsigned))             \
  X(mipmap_destroy, cuMipmappedArrayDestroy, (mipmap_handle))                                      \
  X(texture_create, cuTexObjectCreate,                                                             \
    (std::uint64_t *, const resource *, const texture_description *, const void *))                \
  X(texture_destroy, cuTexObjectDestroy, (std::uint64_t))                                          \
  X(surface_create, cuSurfObjectCreate, (std::uint64_t *, const resource *))                       \
  X(surface_destroy, cuSurfObjectDestroy, (std::uint64_t))                                         \
  X(module_load, cuModuleLoadDataEx,                                                               \
    (module_handle *, const void *, unsigned, jit_option *, void **))                              \
  X(module_function, cuModuleGetFunction, (function_handle *, module_handle, const char *))        \
  X(function_query, cuFuncGetAttribute, (int *, function_attribute, function_handle))              \
  X(function_set, cuFuncSetAttribute, (function_handle, function_attribute, int))                  \
  X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,                                  \
    (int *, function_handle, int, std::size_t))                                                    \
  X(launch, cuLaunchKernel,                                                                        \
    (function_handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,        \
     stream_handle, void **, void **))                                                             \
  X(stream_create, cuStreamCreate, (stream_handle *, unsigned))                                    \
  X(stream_create_ranked, cuStreamCreateWithPriority, (stream_handle *, unsigned, int))            \
  X(stream_priorities, cuCtxGetStreamPriorityRange, (int *, int *))                                \
  X(stream_destroy, cuStreamDestroy_v2, (stream_handle))                                           \
  X(stream_context, cuStreamGetCtx, (stream_handle, context_handle *))                             \
  X(stream_query, cuStreamQuery, (stream_handle))                                                  \
  X(stream_synchronize, cuStreamSynchronize, (stream_handle))                                      \
  X(stream_wait, cuStreamWaitEvent, (stream_handle, event_handle, unsigned))                       \
  X(event_create, cuEventCreate, (event_handle *, unsigned))                                       \
  X(event_record, cuEventRecord, (event_handle, stream_handle))                                    \
  X(event_query, cuEventQuery, (event_handle))                                                     \
  X(event_synchronize, cuEventSynchronize, (event_handle))                                         \
  X(event_elapsed, cuEventElapsedTime, (float *, event_handle, event_handle))

// The calls for libraries come with CUDA 12.0, and the two for early starts are both there
// from 12.3. The others are made only if a device's attribute promises them.
#define SHEAF_CUDA_OPTIONAL_ENTRY_POINTS(X)                                                        \
  X(launch_cooperative, cuLaunchCooperativeKernel,                                                 \
    (function_handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,        \
     stream_handle, void **))                                                                      \
  X(launch_with, cuLaunchKernelEx,                                                                 \
    (const launch_description *, function_handle, void **, void **))                               \
  X(graph_add_edges, cuGraphAddDependencies_v2,                                                    \
    (graph_handle, const graph_node_handle *, const graph_node_handle *, const early_edge *,       \
     std::size_t))                                                                                 \
  X(page_granularity, cuMemGetAllocationGranularity,                                               \
    (std::size_t *, const physical_description *, int))                                            \
  X(address_reserve, cuMemAddressReserve,                                                          \
    (void **, std::size_t, std::size_t, void *, std::uint64_t))                                    \
  X(address_free, cuMemAddressFree, (void *, std::size_t))                                         \
  X(physical_create, cuMemCreate,                                                                  \
    (std::uint64_t *, std::size_t, const physical_description *, std::uint64_t))                   \
  X(physical_release, cuMemRelease, (std::uint64_t))                                               \
  X(map, cuMemMap, (void *, std::size_t, std::size_t, std::uint64_t, std::uint64_t))               \
  X(unmap, cuMemUnmap, (void *, std::size_t))                                                      \
  X(set_access, cuMemSetAccess, (void *, std::size_t, const access_description *, std::size_t))    \
  X(library_load, cuLibraryLoadData,                                                               \
    (library_handle *, const void *, jit_option *, void **, unsigned, int *, void **, unsigned))   \
  X(library_kernel, cuLibraryGetKernel, (kernel_handle *, library_handle, const char *))           \
  X(kernel_function, cuKernelGetFunction, (function_handle *, kernel_handle))

// With CUDA 12.0 all of these are there. Each new node is given the nodes that it follows.
#define SHEAF_CUDA_NEW_NODE                                                                        \
  graph_node_handle *, graph_handle, const graph_node_handle *, std::size_t
#define SHEAF_CUDA_GRAPH_ENTRY_POINTS(X)                                                           \
  X(graph_create, cuGraphCreate, (graph_handle *, unsigned))                                       \
  X(graph_destroy, cuGraphDestroy, (graph_handle))                                                 \
  X(graph_add_empty, cuGraphAddEmptyNode, (SHEAF_CUDA_NEW_NODE))                                   \
  X(graph_add_kernel, cuGraphAddKernelNode_v2,                                                     \
    (SHEAF_CUDA_NEW_NODE, const kernel_node_description *))                                        \
  X(graph_add_copy, cuGraphAddMemcpyNode, (SHEAF_CUDA_NEW_NODE, const box_copy *, context_handle)) \
  X(graph_add_memset, cuGraphAddMemsetNode,                                                        \
    (SHEAF_CUDA_NEW_NODE, const memset_node_description *, context_handle))                        \
  X(graph_instantiate, cuGraphInstantiateWithFlags,                                                \
    (ready_graph_handle *, graph_handle, unsigned long long))                                      \
  X(graph_set_kernel, cuGraphExecKernelNodeSetParams_v2,                                           \
    (ready_graph_handle, graph_node_handle, const kernel_node_description *))                      \
  X(graph_launch, cuGraphLaunch, (ready_graph_handle, stream_handle))                              \
  X(graph_destroy_ready, cuGraphExecDestroy, (ready_graph_handle))                                 \
  X(capture_begin, cuStreamBeginCapture_v2, (stream_handle, int))                                  \
  X(capture_end, cuStreamEndCapture, (stream_handle, graph_handle *))

} // namespace sheaf::cuda
