// The cost of replaying a graph of small kernels, each of which follows the one before.
#include "support/cuda_session.cuh"

#include "overheads/counter.hpp"

__global__ void increment(int *count) {
  if (threadIdx.x == 0) ++*count;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  bench::succeed(cudaStreamBeginCapture(session.stream, cudaStreamCaptureModeGlobal));
  for (int node = 0; node < launch_counter::graph_nodes; ++node)
    increment<<<1, launch_counter::group_size, 0, session.stream>>>(count);
  bench::succeed(cudaStreamEndCapture(session.stream, &graph));
  bench::succeed(cudaGraphInstantiateWithFlags(&ready, graph, 0));

  session.measure({}, [&] {
    counter.launches += launch_counter::graph_nodes;
    bench::succeed(cudaGraphLaunch(ready, session.stream));
  });
  counter.check(session.download(count, 1));
}
