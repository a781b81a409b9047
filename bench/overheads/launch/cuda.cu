// The cost of a launch in a long in-order run.
#include "support/cuda_session.cuh"

#include "overheads/counter.hpp"

__global__ void increment(int *count) {
  if (threadIdx.x == 0) ++*count;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});

  session.measure({}, [&] {
    ++counter.launches;
    increment<<<1, launch_counter::group_size, 0, session.stream>>>(count);
  });
  counter.check(session.download(count, 1));
}
