// The cost of replaying a graph of small kernels, each of which follows the one before.
#include "support/sycl_session.hpp"

#include "overheads/counter.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});
  const sycl::nd_range<1> one_group = bench::covering(1, launch_counter::group_size);

  sycl::ext::oneapi::experimental::command_graph graph(session.queue);
  graph.begin_recording(session.queue);
  for (int node = 0; node < launch_counter::graph_nodes; ++node)
    session.queue.parallel_for(one_group, [=](sycl::nd_item<1> item) {
      if (item.get_global_id(0) == 0) ++*count;
    });
  graph.end_recording();
  auto ready = graph.finalize();

  session.measure({}, [&] {
    counter.launches += launch_counter::graph_nodes;
    session.queue.ext_oneapi_graph(ready);
  });
  counter.check(session.download(count, 1));
}
