#pragma once

#include "runtime/backends/interface/device.hpp"
#include "runtime/core/memory_pool.hpp"
#include "runtime/core/timeline.hpp"

#include <deque>

namespace sheaf::core {

class queue;

/// How messages and traces name a kernel: "kernel 'blur'".
std::string title_of(const abi::kernel_descriptor &kernel);

/// A back end's device, with its timelines and kernels. Thread-safe, and never destroyed.
class device {
public:
  /// Devices of one `family` can use each other's allocations.
  device(backend::device &driver, const backend::platform &family);

  /// Loads the kernel on first use, after `check`, which throws if the device cannot run it.
  const backend::kernel &kernel(abi::kernel_descriptor &descriptor,
                                void (*check)(const abi::kernel_descriptor &, const device &));

  timeline &borrow_timeline(backend::priority rank);
  /// The timeline may still be busy.
  void return_timeline(timeline &borrowed, backend::priority rank);
  /// The timeline on a stream of the user's. Do not pass it to `return_timeline`.
  timeline &adopt_timeline(backend::native_handle stream);
  /// Appends the end of every timeline that may be busy, and was given work after `since`.
  void append_tails(std::vector<std::shared_ptr<milestone>> &tails, moment since);
  /// Waits on the timelines that have no work left, apart from the user's own streams.
  void drain_idle_timelines();

  memory_pool &pool_for(backend::memory_kind kind);

  /// An out-of-order queue for the runtime's own copies. Their dependents report their failures.
  queue &transfer_queue();

  backend::device &driver;
  const backend::device_properties &properties;
  const backend::platform &family;
  const std::unique_ptr<backend::image_maker> images;

private:
  memory_pool m_device_pool, m_shared_pool;
  std::mutex m_load_mutex;

  busy_timelines m_busy;

  std::mutex m_mutex;
  std::deque<timeline> m_timelines;
  /// In the order of their return.
  std::map<backend::priority, std::deque<timeline *>> m_spare_timelines;
  std::map<backend::native_handle, timeline *> m_adopted_timelines;
  std::shared_ptr<queue> m_transfer_queue;
};

} // namespace sheaf::core
