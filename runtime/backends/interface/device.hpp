#pragma once

#include "runtime/backends/interface/error.hpp"
#include "runtime/backends/interface/images.hpp"
#include "runtime/backends/interface/partition.hpp"
#include "runtime/backends/interface/stream.hpp"

#include <sheaf/abi/builtins.hpp>

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sheaf::backend {

enum class device_type { cpu, gpu, accelerator };

/// What arithmetic on one type has, besides infinities, NaNs and rounding to nearest.
struct float_support {
  bool denormals = true;
  bool directed_rounding = true;
  bool fma = true;
  bool exact_divide_and_sqrt = false;
};

/// Weaker orders and narrower scopes work too.
struct atomic_support {
  /// One of relaxed, acq_rel and seq_cst.
  abi::memory_order order = abi::memory_order::seq_cst;
  abi::memory_scope scope = abi::memory_scope::system;
};

struct pci_address {
  std::uint32_t domain = 0, bus = 0, device = 0, function = 0;
};

/// How an Intel GPU is built. Not every slice or sub-slice need be full.
struct intel_gpu_layout {
  std::uint32_t slices, sub_slices_per_slice, units_per_sub_slice, threads_per_unit, simd_width;
};

/// The facts behind sycl::info::device and the aspects.
struct device_properties {
  static constexpr std::size_t no_limit = ~std::size_t{0} >> 1;

  device_type type = device_type::gpu;
  std::string name;
  std::string vendor;
  /// The first number in each version is "major.minor".
  std::string version;
  std::string driver_version;
  /// In the back end's own form; `version` stands in if this is empty.
  std::string backend_version;
  /// OpenCL's names. Extensions that follow from `features` may be left out.
  std::vector<std::string> extensions;
  std::uint32_t vendor_id = 0;
  /// The model's number on the PCI bus. Zero if unknown.
  std::uint32_t device_id = 0;
  std::optional<pci_address> pci;
  /// An Intel GPU's IP version, packed as its drivers give it. Zero if unknown.
  std::uint32_t intel_ip_version = 0;
  /// All zero for other devices.
  intel_gpu_layout intel_layout{};
  /// The compute capability, such as 90, of a device that runs PTX. Otherwise zero.
  unsigned cuda_architecture = 0;
  std::optional<std::array<unsigned char, 16>> uuid;

  std::uint32_t compute_units = 1;
  std::uint32_t clock_mhz = 0;
  std::size_t max_group_size = 1;
  /// By axis.
  std::array<std::size_t, 3> max_group_extent{1, 1, 1};
  /// Ascending. The last size is the default.
  std::vector<std::size_t> sub_group_sizes;
  /// Kernels may require these sizes too, though no query shows them.
  std::vector<std::size_t> unlisted_sub_group_sizes;
  /// The width of a vector register; zero where work-items are scalar.
  std::uint32_t vector_bytes = 0;
  /// Bits of abi::kernel_feature.
  std::uint32_t features = 0;
  float_support halves, floats, doubles;
  atomic_support atomics, fences;
  std::size_t printf_buffer_bytes = std::size_t{1} << 20;
  std::size_t max_closure_bytes = 4096;
  /// Zero where registers do not limit a group.
  std::uint32_t registers_per_group = 0;
  /// What one compute unit holds at once. It always holds one group of any size.
  struct {
    std::size_t groups = 1;
    std::size_t items = 0;
    std::uint64_t local_bytes = 0;
    /// The local memory that the driver takes for each group.
    std::uint64_t reserved_local_bytes = 0;
  } unit;

  std::uint64_t global_memory_bytes = 0;
  /// Zero if one allocation may take all global memory.
  std::uint64_t max_allocation_bytes = 0;
  /// Both zero if unknown.
  std::uint32_t memory_clock_mhz = 0;
  std::uint32_t memory_bus_bits = 0;
  std::uint64_t cache_bytes = 0;
  std::uint32_t cache_line_bytes = 64;
  std::uint64_t local_memory_bytes = 0;
  bool dedicated_local_memory = false;
  bool error_correction = false;
  bool tells_free_memory = false;

  /// Kernels can use any host address, so buffers need no copy on the device.
  bool shares_host_memory = false;
  bool host_allocations = true;
  bool shared_allocations = true;
  /// Whether host and device may update such memory atomically at the same time.
  bool atomic_host_allocations = false;
  bool atomic_shared_allocations = false;

  std::size_t timer_resolution_ns = 1;
  /// How many streams an out-of-order queue may spread its work over.
  unsigned concurrent_streams = 4;
  /// The driver keeps a core busy while it waits, and a small copy takes less time than waking a
  /// thread. So a thread that waits for a staged copy should not be quick to sleep either.
  bool waits_by_spinning = false;
};

/// A kernel made ready for one device. Back ends derive from it to keep what a launch needs.
class kernel {
public:
  virtual ~kernel() = default;

  /// Whether enqueueing that launch takes memory from the host that the kernel may not even use. It
  /// must then not happen while the submitting thread goes on with its own work.
  virtual bool disturbs_host(const kernel_launch &) const { return false; }

  /// Valid whenever the kernel is launched, but not for ever: libraries are unloaded.
  const abi::kernel_descriptor *descriptor = nullptr;
  /// "kernel 'name'", set by the caller of `load`.
  std::string title;
  std::size_t max_group_size = 1;
  std::size_t preferred_group_multiple = 1;
  /// How many of the kernel's work-items one compute unit of a GPU holds at once.
  std::size_t resident_items = 1024;
};

/// A hint about whose work goes first when streams compete.
enum class priority { normal, low, high };

enum class peer_use { access, atomics };

/// How far a process has gone in using a device. Opening a device can take hundreds of megabytes of
/// its memory.
enum class usage { none, expected, open };

/// What the device runs of a kernel that may have editions.
inline const abi::kernel_descriptor &edition_for(const abi::kernel_descriptor &kernel,
                                                 const device_properties &device) {
  const abi::kernel_descriptor *edition = &kernel;
  if (kernel.version <= abi::descriptor_version)
    for (const abi::kernel_image &image : std::span(kernel.images, kernel.image_count))
      if (image.format == abi::image_format::nvidia_edition &&
          image.target <= device.cuda_architecture)
        edition = static_cast<const abi::kernel_descriptor *>(image.data);
  return *edition;
}

/// Returns whether to go on. The descriptor is valid only during the call.
using kernel_visitor = std::function<bool(const abi::kernel_descriptor &)>;
/// Visits the kernels of the process, some of them more than once.
using kernel_walk = std::function<void(const kernel_visitor &)>;

class graph_maker;
class interop;
class virtual_memory;

/// Every call is thread-safe and may come from any thread. Devices are never destroyed, and are
/// still called while static objects are being destroyed. Listing a device should cost little:
/// create contexts on first use.
class device {
public:
  virtual ~device() = default;

  virtual const device_properties &properties() const = 0;

  /// Whether a call has failed with `failure::device_lost`.
  virtual bool is_lost() const { return false; }
  /// Called before a queue is made on the device. Throws if this process cannot use the device.
  virtual void expect_work() {}
  /// Called once a queue has been made. The device may use the time until the first launch.
  virtual void prepare(const kernel_walk &) {}
  virtual backend::usage usage() { return usage::open; }

  /// Null if memory is short. `bytes` is not zero and `alignment` is any power of two.
  virtual void *allocate(memory_kind, std::size_t bytes, std::size_t alignment) = 0;
  /// No work uses the memory any more. `bytes` is what was asked for.
  virtual void deallocate(memory_kind, void *, std::size_t bytes) noexcept = 0;
  /// Called only if `tells_free_memory`.
  virtual std::uint64_t free_memory_bytes() { return 0; }
  /// Null if the device has none. Asking does not open the device.
  virtual virtual_memory *address_space() { return nullptr; }

  /// Called at a kernel's first submission, after its version, features and required sizes have
  /// been checked. The result is kept for ever. A reloaded library brings the same image again, so
  /// share modules by `kernel_image::hash`.
  virtual std::unique_ptr<kernel> load(const abi::kernel_descriptor &) = 0;
  /// The most groups that a cooperative launch may have, if the kernel can run one such group.
  virtual std::size_t concurrent_groups(const kernel &, std::size_t /*group_size*/,
                                        std::size_t /*local_bytes*/) {
    return 1;
  }

  virtual std::unique_ptr<stream> make_stream() = 0;
  /// Not called for `priority::normal`.
  virtual std::unique_ptr<stream> make_stream_of(priority) { return make_stream(); }

  /// False if `stream::copy` would block its caller, or could report completion before the bytes
  /// are in place, as drivers do with pageable memory. Such a copy goes to `copy_now`.
  /// Host work that a copy depends on is complete before the copy is enqueued.
  virtual bool can_enqueue(const strided_copy &) const { return true; }
  /// False if `stream::fill` cannot reach that memory, so that it has to be filled by `copy_now`.
  virtual bool can_fill(const strided_memory &destination) const {
    return destination.kind != memory_kind::pageable || properties().shares_host_memory;
  }
  /// Pinned memory through which a small copy to pageable memory can go, so that it follows a
  /// kernel on its stream. Null if there is none to spare, or if the host may be unable to write
  /// the destination.
  virtual std::shared_ptr<std::byte> borrow_landing(const strided_copy &) { return nullptr; }
  /// Copies, and returns when the bytes are in place. Its dependencies are complete, and it should
  /// not wait for unrelated streams.
  virtual void copy_now(const strided_copy &copy) {
    const auto line = make_stream();
    line->copy(copy);
    line->synchronize();
  }

  /// A device without texture units has its images in software, in its own memory.
  virtual std::unique_ptr<image_maker> make_images() { return make_software_images(*this); }

  /// Null where the driver has no graphs.
  virtual graph_maker *graphs() { return nullptr; }

  /// The clock of timed markers. Called for each submission to a profiling queue.
  virtual std::uint64_t now_ns() { return steady_now_ns(); }

  /// Asked only when a program wants to know, so it may be slow.
  virtual partition_options ways_to_partition() { return {}; }
  /// Called once for each request, and only with a request that `ways_to_partition` allows.
  /// Sub-devices can use the allocations of their platform's devices, and the other way round.
  virtual std::vector<std::unique_ptr<device>> partition(const partition_request &) { return {}; }

  /// Whether kernels could make that use of `peer`'s device memory. `peer` is on the same platform.
  virtual bool can_reach(device & /*peer*/, peer_use) { return properties().shares_host_memory; }
  /// Called only if `can_reach`, and only for a change. The setting covers later allocations too.
  virtual void set_peer_access(device & /*peer*/, bool /*is_enabled*/) {}

  // Interoperability. Adopted handles stay their owner's to destroy.
  /// Null where users can bring no contexts, memory or kernels of their own.
  virtual interop *natives() { return nullptr; }
  virtual native_handle native() { return 0; }
  virtual native_handle native_context() { return 0; }
  virtual bool has_native_context(native_handle handle) { return native_context() == handle; }
  /// False for a stream that belongs to another device.
  virtual bool can_adopt_stream(native_handle) { return true; }
  virtual std::unique_ptr<stream> adopt_stream(native_handle) { throw no_native_handles(); }
  virtual std::unique_ptr<marker> adopt_marker(native_handle) { throw no_native_handles(); }
  /// Runs on the thread of a host task that takes an interop_handle, just before the task.
  virtual void prepare_thread_for_interop() {}

private:
  error no_native_handles() const {
    return {failure::not_supported, properties().name + " has no native handles"};
  }
};

struct platform {
  std::string name;
  std::string vendor;
  std::string version;
  std::vector<std::unique_ptr<device>> devices;
  std::vector<std::string> extensions{};
  /// Why drivers or devices were left out.
  std::vector<std::string> problems{};
};

// Each back end's entry point. It is called at most once, and only if the device selector admits
// the back end. It throws an `error` that says why, if it has no device to offer.
std::vector<platform> discover_cpu();
std::vector<platform> discover_cuda();
std::vector<platform> discover_opencl();
std::vector<platform> discover_level_zero();

/// OpenCL's loader passes over a driver that does not start, and keeps the reason to itself. This
/// function tries each registered driver again, and gives a line for each that fails.
std::vector<std::string> explain_silent_opencl_drivers();

} // namespace sheaf::backend
