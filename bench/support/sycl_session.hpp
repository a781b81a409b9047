// The queue, device memory and timer of a SYCL benchmark.
#pragma once

#include <sycl/sycl.hpp>

#include "timing.hpp"

#include <new>

namespace bench {

class session {
public:
  session(int argc, char **argv) : timing(argc, argv) {}
  session(const session &) = delete;
  session &operator=(const session &) = delete;
  ~session() {
    for (void *memory : allocations) sycl::free(memory, queue);
  }

  scale size() const { return queue.get_device().is_gpu() ? scale::gpu : scale::cpu; }

  template <class T> T *output(std::size_t count) {
    T *memory = sycl::malloc_device<T>(count, queue);
    if (!memory) throw std::bad_alloc();
    allocations.push_back(memory);
    queue.memset(memory, poison_byte, count * sizeof(T)).wait();
    return memory;
  }

  template <class T> T *upload(const std::vector<T> &values) {
    T *memory = output<T>(values.size());
    queue.memcpy(memory, values.data(), values.size() * sizeof(T)).wait();
    return memory;
  }

  template <class T> std::vector<T> download(const T *memory, std::size_t count) {
    std::vector<T> values(count);
    queue.memcpy(values.data(), memory, count * sizeof(T)).wait();
    return values;
  }

  /// Times `step`, which is called many times.
  template <class Step> void measure(work per_step, Step step) {
    timing.run(queue.get_device().get_info<sycl::info::device::name>(), per_step, step,
               [this] { queue.wait_and_throw(); });
  }

  sycl::queue queue{sycl::property::queue::in_order()};

private:
  timer timing;
  std::vector<void *> allocations;
};

/// Whole work-groups that cover `items` work-items.
inline sycl::nd_range<1> covering(int items, int group_size) {
  return {sycl::range<1>(static_cast<std::size_t>(groups_for(items, group_size)) * group_size),
          sycl::range<1>(group_size)};
}

} // namespace bench
