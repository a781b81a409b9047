// The cost of a launch whose small result the host copies to ordinary memory.
#include "support/cuda_session.cuh"

#include "overheads/counter.hpp"

__global__ void increment(int *count) {
  if (threadIdx.x == 0) ++*count;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});
  std::vector<int> seen(1);

  session.measure({}, [&] {
    ++counter.launches;
    increment<<<1, launch_counter::group_size, 0, session.stream>>>(count);
    cudaMemcpyAsync(seen.data(), count, sizeof(int), cudaMemcpyDeviceToHost, session.stream);
    cudaStreamSynchronize(session.stream);
  });
  counter.check(seen);
}
