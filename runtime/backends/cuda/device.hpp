// One NVIDIA GPU.
#pragma once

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

  void *allocate(backend::memory_kind kind, std::size_t bytes, std::size_t alignment) override;
  void deallocate(backend::memory_kind kind, void *memory, std::size_t bytes) noexcept override;
  std::uint64_t free_memory_bytes() override;

  std::unique_ptr<backend::kernel> load(const abi::kernel_descriptor &descriptor) override;
  std::unique_ptr<backend::stream> make_stream() override;

  bool can_enqueue(const backend::strided_copy &copy) const override;
  void copy_now(const backend::strided_copy &copy) override;

  std::uint64_t now_ns() override { return host_time_ns(); }

  backend::native_handle native() override { return static_cast<unsigned>(gpu_.device); }
  backend::native_handle native_context() override;
  std::unique_ptr<backend::stream> adopt_stream(backend::native_handle stream) override;
  std::unique_ptr<backend::marker> adopt_marker(backend::native_handle event) override;
  void prepare_thread_for_interop() override;

  /// Such as 90.
  unsigned capability() const { return capability_; }
  bool shared_is_managed() const { return !shared_is_pinned_; }
  context &gpu() { return gpu_; }
  clock &timer() { return timer_; }
  function_handle fill_kernel();

private:
  bool is_pinned(backend::memory_kind kind) const;
  void *allocate_block(backend::memory_kind kind, std::size_t bytes);
  void free_block(backend::memory_kind kind, void *block) noexcept;

  bool shared_is_pinned_;
  unsigned capability_;
  backend::device_properties properties_;
  kernel_limits limits_;
  context gpu_;
  clock timer_{gpu_};

  std::mutex mutex_;
  /// The blocks of allocations that had to be moved up to their alignment.
  std::map<void *, void *> blocks_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, program> programs_;
  std::set<std::string> kernel_names_;
  std::vector<std::unique_ptr<backend::stream>> copy_streams_;

  std::mutex fill_mutex_;
  function_handle fill_kernel_ = nullptr;
};

} // namespace sheaf::cuda
