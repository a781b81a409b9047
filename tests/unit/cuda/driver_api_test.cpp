// Compares the back end's own declarations with NVIDIA's. Compiling this file is the test.
#include "runtime/backends/cuda/driver_api.hpp"

#include <cuda.h>

namespace sheaf::cuda {
namespace {

template <class Ours, class Theirs> constexpr bool same(Ours ours, Theirs theirs) {
  return static_cast<long>(ours) == static_cast<long>(theirs);
}

static_assert(same(status::success, CUDA_SUCCESS));
static_assert(same(pointer_memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE));
static_assert(same(status::invalid_value, CUDA_ERROR_INVALID_VALUE));
static_assert(same(status::out_of_memory, CUDA_ERROR_OUT_OF_MEMORY));
static_assert(same(status::deinitialized, CUDA_ERROR_DEINITIALIZED));
static_assert(same(status::ecc_uncorrectable, CUDA_ERROR_ECC_UNCORRECTABLE));
static_assert(same(status::unsupported_ptx_version, CUDA_ERROR_UNSUPPORTED_PTX_VERSION));
static_assert(same(status::not_ready, CUDA_ERROR_NOT_READY));
static_assert(same(status::illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS));
static_assert(same(status::launch_out_of_resources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES));
static_assert(same(status::launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT));
static_assert(same(status::assert_failed, CUDA_ERROR_ASSERT));
static_assert(same(status::hardware_stack_error, CUDA_ERROR_HARDWARE_STACK_ERROR));
static_assert(same(status::illegal_instruction, CUDA_ERROR_ILLEGAL_INSTRUCTION));
static_assert(same(status::misaligned_address, CUDA_ERROR_MISALIGNED_ADDRESS));
static_assert(same(status::invalid_address_space, CUDA_ERROR_INVALID_ADDRESS_SPACE));
static_assert(same(status::invalid_pc, CUDA_ERROR_INVALID_PC));
static_assert(same(status::launch_failed, CUDA_ERROR_LAUNCH_FAILED));
static_assert(same(status::not_supported, CUDA_ERROR_NOT_SUPPORTED));
static_assert(same(status::not_initialized, CUDA_ERROR_NOT_INITIALIZED));
static_assert(same(status::nvlink_uncorrectable, CUDA_ERROR_NVLINK_UNCORRECTABLE));
static_assert(same(status::external_device, CUDA_ERROR_EXTERNAL_DEVICE));
#if CUDA_VERSION >= 12080
static_assert(same(status::contained, CUDA_ERROR_CONTAINED));
static_assert(same(status::tensor_memory_leak, CUDA_ERROR_TENSOR_MEMORY_LEAK));
static_assert(same(status::mps_client_terminated, CUDA_ERROR_MPS_CLIENT_TERMINATED));
#endif

using enum device_attribute;
static_assert(same(max_threads_per_block, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
static_assert(same(max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X));
static_assert(same(max_block_y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y));
static_assert(same(max_block_z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z));
static_assert(same(max_registers_per_block, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK));
static_assert(same(clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE));
static_assert(same(multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
static_assert(same(ecc_enabled, CU_DEVICE_ATTRIBUTE_ECC_ENABLED));
static_assert(same(memory_clock_khz, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE));
static_assert(same(pci_domain, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID));
static_assert(same(pci_bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID));
static_assert(same(pci_device, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID));
#if CUDA_VERSION >= 12080
static_assert(same(pci_model_and_vendor, CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID));
#endif
static_assert(same(memory_bus_bits, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH));
static_assert(same(threads_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR));
static_assert(same(blocks_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR));
static_assert(same(shared_memory_per_multiprocessor,
                   CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR));
static_assert(same(reserved_shared_memory_per_block,
                   CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK));
static_assert(same(l2_cache_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE));
static_assert(same(capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
static_assert(same(capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
static_assert(same(managed_memory, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY));
static_assert(same(host_native_atomics, CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED));
static_assert(same(concurrent_managed_access, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS));
static_assert(same(max_shared_memory_opt_in,
                   CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
static_assert(same(texture_alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT));
static_assert(same(texture_2d_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH));
static_assert(same(texture_2d_height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT));
static_assert(same(texture_3d_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH));
static_assert(same(texture_3d_height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT));
static_assert(same(texture_3d_depth, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH));
static_assert(same(texture_2d_layered_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH));
static_assert(same(texture_2d_layered_height,
                   CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT));
static_assert(same(texture_2d_layers, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS));
static_assert(same(texture_1d_layered_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH));
static_assert(same(texture_1d_layers, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS));
static_assert(same(gather_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH));
static_assert(same(gather_height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT));
static_assert(same(texture_pitch_alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT));
static_assert(same(pitched_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH));
static_assert(same(pitched_height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT));
static_assert(same(max_texture_pitch, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH));
static_assert(same(mipmap_2d_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH));
static_assert(same(mipmap_2d_height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT));

static_assert(same(function_attribute::max_threads_per_block,
                   CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
static_assert(same(function_attribute::static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
static_assert(same(function_attribute::max_dynamic_shared_bytes,
                   CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
static_assert(same(jit_option::max_registers, CU_JIT_MAX_REGISTERS));
static_assert(same(jit_option::error_log, CU_JIT_ERROR_LOG_BUFFER));
static_assert(same(jit_option::error_log_bytes, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES));
static_assert(same(status::peer_access_already_enabled, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED));
static_assert(same(status::peer_access_not_enabled, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED));
static_assert(same(peer_attribute::access, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED));
static_assert(same(peer_attribute::native_atomics,
                   CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED));
static_assert(same(stream_non_blocking, CU_STREAM_NON_BLOCKING));
static_assert(same(event_untimed, CU_EVENT_DISABLE_TIMING));
static_assert(same(host_portable_and_mapped, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
static_assert(same(managed_attach_global, CU_MEM_ATTACH_GLOBAL));
static_assert(same(memory_type_unified, CU_MEMORYTYPE_UNIFIED));

static_assert(sizeof(box_copy) == sizeof(CUDA_MEMCPY3D));
static_assert(offsetof(box_copy, source.memory_type) == offsetof(CUDA_MEMCPY3D, srcMemoryType));
static_assert(offsetof(box_copy, source.address) == offsetof(CUDA_MEMCPY3D, srcDevice));
static_assert(offsetof(box_copy, source.pitch_bytes) == offsetof(CUDA_MEMCPY3D, srcPitch));
static_assert(offsetof(box_copy, destination.rows_per_slice) == offsetof(CUDA_MEMCPY3D, dstHeight));
static_assert(offsetof(box_copy, row_bytes) == offsetof(CUDA_MEMCPY3D, WidthInBytes));
static_assert(offsetof(box_copy, slices) == offsetof(CUDA_MEMCPY3D, Depth));

static_assert(same(virtual_memory, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED));
static_assert(same(cooperative_launch, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH));
static_assert(same(memory_location().kind, CU_MEM_LOCATION_TYPE_DEVICE));
static_assert(same(physical_description().kind, CU_MEM_ALLOCATION_TYPE_PINNED));
static_assert(same(page_rights::read, CU_MEM_ACCESS_FLAGS_PROT_READ));
static_assert(same(page_rights::read_write, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
static_assert(sizeof(physical_description) == sizeof(CUmemAllocationProp));
static_assert(offsetof(physical_description, location) == offsetof(CUmemAllocationProp, location));
static_assert(sizeof(access_description) == sizeof(CUmemAccessDesc));

static_assert(same(memory_type_array, CU_MEMORYTYPE_ARRAY));
static_assert(same(array_layered, CUDA_ARRAY3D_LAYERED));
static_assert(same(array_allows_surfaces, CUDA_ARRAY3D_SURFACE_LDST));
static_assert(same(array_allows_gather, CUDA_ARRAY3D_TEXTURE_GATHER));
static_assert(same(texture_reads_integers, CU_TRSF_READ_AS_INTEGER));
static_assert(same(texture_normalised, CU_TRSF_NORMALIZED_COORDINATES));
static_assert(same(texture_exact_trilinear, CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION));
static_assert(same(array_format::u32, CU_AD_FORMAT_UNSIGNED_INT32));
static_assert(same(array_format::s32, CU_AD_FORMAT_SIGNED_INT32));
static_assert(same(array_format::f16, CU_AD_FORMAT_HALF));
static_assert(same(array_format::f32, CU_AD_FORMAT_FLOAT));
static_assert(same(address_mode::clamp, CU_TR_ADDRESS_MODE_CLAMP));
static_assert(same(address_mode::mirror, CU_TR_ADDRESS_MODE_MIRROR));
static_assert(same(address_mode::border, CU_TR_ADDRESS_MODE_BORDER));
static_assert(same(resource_kind::mipmap, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY));
static_assert(same(resource_kind::pitched, CU_RESOURCE_TYPE_PITCH2D));
static_assert(sizeof(array_description) == sizeof(CUDA_ARRAY3D_DESCRIPTOR));
static_assert(offsetof(array_description, flags) == offsetof(CUDA_ARRAY3D_DESCRIPTOR, Flags));
static_assert(sizeof(resource) == sizeof(CUDA_RESOURCE_DESC));
static_assert(offsetof(resource, pitch_bytes) ==
              offsetof(CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes));
static_assert(offsetof(resource, flags) == offsetof(CUDA_RESOURCE_DESC, flags));
static_assert(sizeof(texture_description) == sizeof(CUDA_TEXTURE_DESC));
static_assert(offsetof(texture_description, max_level) ==
              offsetof(CUDA_TEXTURE_DESC, maxMipmapLevelClamp));

#if CUDA_VERSION >= 12000
static_assert(same(capture_relaxed, CU_STREAM_CAPTURE_MODE_RELAXED));
static_assert(sizeof(kernel_node_description) == sizeof(CUDA_KERNEL_NODE_PARAMS_v2));
static_assert(offsetof(kernel_node_description, shared_bytes) ==
              offsetof(CUDA_KERNEL_NODE_PARAMS_v2, sharedMemBytes));
static_assert(offsetof(kernel_node_description, arguments) ==
              offsetof(CUDA_KERNEL_NODE_PARAMS_v2, kernelParams));
static_assert(sizeof(memset_node_description) == sizeof(CUDA_MEMSET_NODE_PARAMS));
static_assert(offsetof(memset_node_description, element_bytes) ==
              offsetof(CUDA_MEMSET_NODE_PARAMS, elementSize));
static_assert(offsetof(memset_node_description, width) == offsetof(CUDA_MEMSET_NODE_PARAMS, width));
#endif

#if CUDA_VERSION >= 12030
static_assert(same(early_start_attribute().kind,
                   CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION));
static_assert(sizeof(early_start_attribute) == sizeof(CUlaunchAttribute));
static_assert(offsetof(early_start_attribute, is_allowed) == offsetof(CUlaunchAttribute, value));
static_assert(sizeof(launch_description) == sizeof(CUlaunchConfig));
static_assert(offsetof(launch_description, stream) == offsetof(CUlaunchConfig, hStream));
static_assert(offsetof(launch_description, attribute_count) == offsetof(CUlaunchConfig, numAttrs));
static_assert(same(early_edge().from_port, CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC));
static_assert(same(early_edge().kind, CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC));
static_assert(sizeof(early_edge) == sizeof(CUgraphEdgeData));
static_assert(offsetof(early_edge, kind) == offsetof(CUgraphEdgeData, type));
#endif

} // namespace
} // namespace sheaf::cuda
