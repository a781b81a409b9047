// The stream, device memory and timer of a CUDA benchmark.
#pragma once

#include "timing.hpp"

#include <cuda_runtime.h>

namespace bench {

inline constexpr unsigned whole_warp = 0xffffffff;

inline void succeed(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

class session {
public:
  session(int argc, char **argv) : timing(argc, argv) {
    succeed(cudaGetDeviceProperties(&device, 0));
    succeed(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  }
  session(const session &) = delete;
  session &operator=(const session &) = delete;
  ~session() {
    for (void *memory : allocations) cudaFree(memory);
    cudaStreamDestroy(stream);
  }

  scale size() const { return scale::gpu; }

  template <class T> T *output(std::size_t count) {
    T *memory = nullptr;
    succeed(cudaMalloc(&memory, count * sizeof(T)));
    allocations.push_back(memory);
    succeed(cudaMemsetAsync(memory, poison_byte, count * sizeof(T), stream));
    return memory;
  }

  template <class T> T *upload(const std::vector<T> &values) {
    T *memory = output<T>(values.size());
    copy(memory, values.data(), values.size() * sizeof(T));
    return memory;
  }

  template <class T> std::vector<T> download(const T *memory, std::size_t count) {
    std::vector<T> values(count);
    copy(values.data(), memory, count * sizeof(T));
    return values;
  }

  /// Times `step`, which is called many times.
  template <class Step> void measure(work per_step, Step step) {
    timing.run(device.name, per_step, step, [this] {
      succeed(cudaGetLastError());
      succeed(cudaStreamSynchronize(stream));
    });
  }

  cudaDeviceProp device{};
  cudaStream_t stream{};

private:
  void copy(void *to, const void *from, std::size_t bytes) {
    succeed(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    succeed(cudaStreamSynchronize(stream));
  }

  timer timing;
  std::vector<void *> allocations;
};

} // namespace bench
