#include "support/sycl_session.hpp"

#include "problem.hpp"

#include <cfloat>

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const kmeans problem(session.size());
  const int n = problem.n, features = problem.features, clusters = problem.clusters;
  std::vector<int> result(n, -1);
  {
    sycl::buffer<float, 2> point_buffer(problem.points.data(), sycl::range<2>(features, n));
    sycl::buffer<float, 2> centre_buffer(problem.centres.data(),
                                         sycl::range<2>(clusters, features));
    sycl::buffer<int, 1> result_buffer(result.data(), sycl::range<1>(n));

    session.measure(problem.work(), [&] {
      session.queue.submit([&](sycl::handler &handler) {
        sycl::accessor points(point_buffer, handler, sycl::read_only);
        sycl::accessor centres(centre_buffer, handler, sycl::read_only);
        sycl::accessor nearest(result_buffer, handler, sycl::write_only, sycl::no_init);
        handler.parallel_for(bench::covering(n, kmeans::group_size), [=](sycl::nd_item<1> item) {
          const int i = item.get_global_id(0);
          if (i >= n) return;
          float least = FLT_MAX;
          int best = 0;
          for (int cluster = 0; cluster < clusters; ++cluster) {
            float distance = 0;
            for (int f = 0; f < features; ++f) {
              const float apart = points[f][i] - centres[cluster][f];
              distance += apart * apart;
            }
            if (distance < least) {
              least = distance;
              best = cluster;
            }
          }
          nearest[i] = best;
        });
      });
    });
  }
  problem.check(result);
}
