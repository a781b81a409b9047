#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const matmul problem(session.size());
  constexpr int tile = matmul::tile;
  const int n = problem.n;
  const float *a = session.upload(problem.a), *b = session.upload(problem.b);
  float *c = session.output<float>(problem.elements);
  const sycl::range<2> tile_shape(tile, tile);

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 2> a_tile(tile_shape, handler), b_tile(tile_shape, handler);
      handler.parallel_for(sycl::nd_range<2>(sycl::range<2>(n, n), tile_shape),
                           [=](sycl::nd_item<2> item) {
                             const int row = item.get_global_id(0), column = item.get_global_id(1);
                             const int y = item.get_local_id(0), x = item.get_local_id(1);
                             float sum = 0;
                             for (int start = 0; start < n; start += tile) {
                               a_tile[y][x] = a[row * n + start + x];
                               b_tile[y][x] = b[(start + y) * n + column];
                               sycl::group_barrier(item.get_group());
                               for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
                               sycl::group_barrier(item.get_group());
                             }
                             c[row * n + column] = sum;
                           });
    });
  });
  problem.check(session.download(c, problem.elements));
}
