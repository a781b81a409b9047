// One NVIDIA GPU.
#pragma once

#include "runtime/backends/cuda/allocator.hpp"
#include "runtime/backends/cuda/clock.hpp"
#include "runtime/backends/cuda/kernel.hpp"

#include <map>
#include <set>

namespace sheaf::cuda {

class device final : public backend::device {
public:
  device(const driver &api, int handle, bool shared_is_pinned);

  const backend::device_properties &properties() const override { return properties_; }
  bool is_lost() const override { return gpu_.is_lost(); }

  void *allocate(backend::memory_kind kind, std::size_t bytes, std::size_t alignment) override {
    return memory_.allocate(kind, bytes, alignment);
  }
  void deallocate(backend::memory_kind kind, void *memory, std::size_t bytes) noexcept override {
    memory_.deallocate(kind, memory, bytes);
  }
  std::uint64_t free_memory_bytes() override;

  std::unique_ptr<backend::kernel> load(const abi::kernel_descriptor &descriptor) override;
  std::unique_ptr<backend::stream> make_stream() override;

  bool can_enqueue(const backend::strided_copy &copy) const override;
  void copy_now(const backend::strided_copy &copy) override;

  std::unique_ptr<backend::image_maker> make_images() override;

  std::uint64_t now_ns() override { return host_time_ns(); }

  backend::native_handle native() override { return static_cast<unsigned>(gpu_.device); }
  backend::native_handle native_context() override;
  bool can_adopt_stream(backend::native_handle stream) override;
  std::unique_ptr<backend::stream> adopt_stream(backend::native_handle stream) override;
  std::unique_ptr<backend::marker> adopt_marker(backend::native_handle event) override;
  void prepare_thread_for_interop() override;

  /// Such as 90.
  unsigned capability() const { return capability_; }
  bool shared_is_managed() const { return !memory_.is_pinned(backend::memory_kind::shared); }
  context &gpu() { return gpu_; }
  clock &timer() { return timer_; }
  /// One of the back end's own kernels, compiled on first use. `ptx` is a constant.
  function_handle own_kernel(const char *ptx, const char *entry);

private:
  unsigned capability_;
  backend::device_properties properties_;
  kernel_limits limits_;
  context gpu_;
  allocator memory_;
  clock timer_{gpu_};

  std::mutex mutex_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, program> programs_;
  std::set<std::string> kernel_names_;
  std::vector<std::unique_ptr<backend::stream>> copy_streams_;

  std::mutex own_kernels_mutex_;
  std::map<const char *, function_handle> own_kernels_;
};

} // namespace sheaf::cuda
