#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const bitonic problem(session.size());
  constexpr int group_size = bitonic::group_size;
  const int *keys = session.upload(problem.keys);
  int *sorted = session.output<int>(problem.n);
  const sycl::nd_range<1> grid = bench::covering(problem.n, group_size);

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<int, 1> tile(sycl::range<1>(group_size), handler);
      handler.parallel_for(grid, [=](sycl::nd_item<1> item) {
        const int i = item.get_global_id(0), local = item.get_local_id(0);
        tile[local] = keys[i];
        sycl::group_barrier(item.get_group());
        for (int run = 2; run <= group_size; run *= 2) {
          for (int distance = run / 2; distance > 0; distance /= 2) {
            const int partner = local ^ distance;
            if (partner > local) {
              const int low = tile[local], high = tile[partner];
              if ((low > high) == ((local & run) == 0)) {
                tile[local] = high;
                tile[partner] = low;
              }
            }
            sycl::group_barrier(item.get_group());
          }
        }
        sorted[i] = tile[local];
      });
    });
  });
  problem.check(session.download(sorted, problem.n));
}
