#pragma once

#include "runtime/backends/cpu/work_queue.hpp"
#include "runtime/backends/interface/stream.hpp"

namespace sheaf::backend::cpu {

class cpu_stream final : public stream {
public:
  cpu_stream(pool &threads, std::size_t cache_bytes)
      : m_queue(std::make_shared<work_queue>(threads)), m_cache_bytes(cache_bytes) {}

  void copy(const strided_copy &) override;
  void fill(const pattern_fill &) override;
  void add_native(native_work work) override;
  void launch(const kernel_launch &) override;
  void label(const work_label &next) override { m_queue->next_label = next; }
  std::unique_ptr<marker> mark(timing) override;
  void wait_for(marker &done) override;
  void synchronize() override;
  bool idle() override;
  bool advances_by_itself() override;

private:
  /// Shared with the workers, which may still be looking at it when the stream dies.
  std::shared_ptr<work_queue> m_queue;
  std::size_t m_cache_bytes;
};

// Writes of more than `cache_bytes` go past the cache, which spares reading the destination first.
void enqueue_copy(work_queue &queue, const strided_copy &copy, std::size_t cache_bytes);
void enqueue_fill(work_queue &queue, const pattern_fill &fill, std::size_t cache_bytes);

} // namespace sheaf::backend::cpu
