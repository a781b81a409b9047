// One NVIDIA GPU.
#pragma once

#include "runtime/backends/cuda/address_space.hpp"
#include "runtime/backends/cuda/allocator.hpp"
#include "runtime/backends/cuda/chain.hpp"
#include "runtime/backends/cuda/clock.hpp"
#include "runtime/backends/cuda/graph.hpp"
#include "runtime/backends/cuda/kernel.hpp"
#include "runtime/backends/cuda/landings.hpp"
#include "runtime/backends/cuda/mover.hpp"
#include "runtime/backends/cuda/printer.hpp"
#include "runtime/backends/cuda/stager.hpp"
#include "support/settings.hpp"

#include <map>
#include <set>

namespace sheaf::cuda {

class device final : public backend::device {
public:
  device(const std::shared_ptr<session> &shared, int handle, const settings &chosen);

  const backend::device_properties &properties() const override { return m_properties; }
  bool is_lost() const override { return m_gpu.is_lost(); }
  void expect_work() override;
  void prepare(const backend::kernel_walk &each_kernel) override;
  backend::usage usage() override;

  void *allocate(backend::memory_kind kind, std::size_t bytes, std::size_t alignment) override {
    m_gpu.throw_if_lost();
    m_gpu.usable_driver();
    return m_memory.allocate(kind, bytes, alignment);
  }
  void deallocate(backend::memory_kind kind, void *memory, std::size_t bytes) noexcept override {
    m_memory.deallocate(kind, memory, bytes);
  }
  std::uint64_t free_memory_bytes() override;
  backend::virtual_memory *address_space() override;

  std::unique_ptr<backend::kernel> load(const abi::kernel_descriptor &descriptor) override;
  std::size_t concurrent_groups(const backend::kernel &code, std::size_t group_size,
                                std::size_t local_bytes) override;
  std::unique_ptr<backend::stream> make_stream() override;
  std::unique_ptr<backend::stream> make_stream_of(backend::priority rank) override;
  bool can_reach(backend::device &peer, backend::peer_use use) override;
  void set_peer_access(backend::device &peer, bool is_enabled) override;

  bool can_enqueue(const backend::strided_copy &copy) const override;
  std::shared_ptr<std::byte> borrow_landing(const backend::strided_copy &copy) override {
    return m_landings.borrow(copy);
  }
  void copy_now(const backend::strided_copy &copy) override;

  std::unique_ptr<backend::image_maker> make_images() override;
  backend::graph_maker *graphs() override {
    return graph_maker::is_offered(m_gpu.api) ? &m_graphs : nullptr;
  }

  std::uint64_t now_ns() override { return host_time_ns(); }

  backend::native_handle native() override { return static_cast<unsigned>(m_gpu.device); }
  backend::native_handle native_context() override;
  bool has_native_context(backend::native_handle handle) override;
  bool can_adopt_stream(backend::native_handle stream) override;
  std::unique_ptr<backend::stream> adopt_stream(backend::native_handle stream) override;
  std::unique_ptr<backend::marker> adopt_marker(backend::native_handle event) override;
  void prepare_thread_for_interop() override;

  /// The compute capability, such as 90.
  unsigned capability() const { return m_capability; }
  bool shared_is_managed() const { return !m_shared_is_pinned; }
  bool batches_launches() const { return m_batches_launches; }
  bool batches_eagerly() const { return m_batches_eagerly; }
  context &gpu() { return m_gpu; }
  printer &text() { return m_text; }
  clock &timer() { return m_timer; }
  mover &own_mover() { return m_mover; }
  std::uint64_t *signal_word() { return m_landings.signal_word(); }
  /// One of the back end's own kernels, compiled on first use. `ptx` is a constant.
  function_handle own_kernel(const char *ptx, const char *entry);
  /// Makes the streams that the first queue and the first copy will get.
  void warm_up_streams(const std::optional<launch_call> &sample);
  /// Lowers the kernel if it has no PTX for this card.
  program &general_code_of(const abi::kernel_descriptor &descriptor);

private:
  unsigned architecture_for(const abi::kernel_descriptor &descriptor) const;

  unsigned m_capability;
  bool m_shared_is_pinned;
  bool m_batches_launches, m_batches_eagerly, m_prepares;
  backend::device_properties m_properties;
  kernel_limits m_limits;
  context m_gpu;
  allocator m_memory;
  cuda::address_space m_addresses{m_gpu};
  stager m_stager{m_gpu};
  landings m_landings{m_gpu};
  mover m_mover{m_gpu, m_limits};
  clock m_timer{m_gpu};
  printer m_text{m_gpu};
  graph_maker m_graphs{*this};
  std::atomic<bool> m_expects_work = false;

  std::mutex m_mutex;
  /// By the hash of their `source_image`.
  std::map<std::array<std::uint64_t, 2>, program> m_programs;
  std::set<std::string> m_kernel_names;
  std::unique_ptr<backend::stream> m_warm_stream;
  std::vector<std::unique_ptr<backend::stream>> m_copy_streams;

  std::mutex m_own_kernels_mutex;
  std::map<const char *, function_handle> m_own_kernels;
};

} // namespace sheaf::cuda
