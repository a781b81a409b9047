#include "support/sycl_session.hpp"

#include "problem.hpp"

using shared_depth =
    sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device,
                     sycl::access::address_space::global_space>;

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const depth_buffer problem(session.size());
  const int n = problem.n;
  const splat *points = session.upload(problem.points);
  auto *nearest = session.output<unsigned>(problem.pixels);

  session.measure(problem.work(), [&] {
    session.queue.memset(nearest, 0xff, problem.pixels * sizeof(unsigned));
    session.queue.parallel_for(
        bench::covering(n, depth_buffer::group_size), [=](sycl::nd_item<1> item) {
          const int i = item.get_global_id(0);
          if (i < n) shared_depth(nearest[points[i].pixel]).fetch_min(points[i].depth);
        });
  });
  problem.check(session.download(nearest, problem.pixels));
}
