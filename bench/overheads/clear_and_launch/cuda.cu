// The cost of clearing a total and launching the kernel that adds to it, in a long in-order run.
#include "support/cuda_session.cuh"

#include "overheads/counter.hpp"

__global__ void increment(int *count, int *total) {
  if (threadIdx.x == 0) *count += ++*total;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});
  int *total = session.output<int>(1);

  session.measure({}, [&] {
    ++counter.launches;
    cudaMemsetAsync(total, 0, sizeof(int), session.stream);
    increment<<<1, launch_counter::group_size, 0, session.stream>>>(count, total);
  });
  counter.check(session.download(count, 1));
}
