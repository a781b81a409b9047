// The memory behind `async_malloc`.
//
// A freed block goes to the reclaimer like any other memory, so it outlives the commands that may
// use it. Meanwhile the pool knows it as a spare, and the in-order queue that freed it can have it
// again at once, since that queue's later commands follow its earlier ones. When the reclaimer
// lets go, the block is released, unless the threshold has room for it. Then any queue can have it.
#pragma once

#include "runtime/api/memory/usm.hpp"
#include "runtime/core/usm.hpp"

#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>

namespace sycl::detail {

/// Thread-safe. Its allocations keep it alive.
class usm_pool : public std::enable_shared_from_this<usm_pool> {
public:
  usm_pool(const usm_source &source, const pool_options &options);

  /// For commands that `user` admits from now on. Null if it is not known which queue will run
  /// them. Throws errc::memory_allocation if memory is short. `bytes` is not zero.
  void *allocate(std::size_t bytes, const queue_impl *user);
  /// Frees a USM allocation of any origin, once `freer` has admitted the command that frees it.
  static void free(void *first, const queue_impl &freer);

  std::size_t threshold_bytes() const;
  void raise_threshold(std::size_t bytes);
  std::size_t used_bytes() const { return m_used_bytes.load(); }
  std::size_t reserved_bytes();

  const usm_source source;
  const bool zeroes;

private:
  struct block {
    std::shared_ptr<void> memory;
    std::size_t bytes;
    core::moment allocated;
  };
  struct spare {
    std::weak_ptr<block> known;
    /// Null above the threshold.
    std::shared_ptr<block> kept;
    /// The number of the in-order queue that freed the block, or zero.
    std::uint64_t queue;
  };
  struct lease;
  struct leases;

  std::shared_ptr<block> take_spare(std::size_t bytes, std::uint64_t queue);
  std::shared_ptr<block> take_fresh(std::size_t bytes);
  void add_spare(const std::shared_ptr<block> &freed, std::uint64_t queue);
  core::allocation facts_of(const block &subject, std::size_t bytes) const;
  // The caller of these three holds the mutex.
  void forget_released_spares();
  void drop_spares();
  std::size_t spare_bytes();

  const std::size_t m_most_bytes;
  std::atomic<std::size_t> m_used_bytes = 0;
  /// The whole blocks that the allocations lie in.
  std::atomic<std::size_t> m_leased_bytes = 0;

  mutable std::mutex m_mutex;
  std::size_t m_threshold_bytes;
  std::size_t m_kept_bytes = 0;
  std::multimap<std::size_t, spare> m_spares;
  /// The list is cleaned when it has doubled.
  std::size_t m_spares_after_cleaning = 0;
};

} // namespace sycl::detail
