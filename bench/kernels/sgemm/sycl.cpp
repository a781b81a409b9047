#include "support/sycl_session.hpp"

#include "problem.hpp"

constexpr int side = sgemm::side, per_item = sgemm::per_item;
constexpr int block = sgemm::block, depth = sgemm::depth;

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const sgemm problem(session.size());
  const int n = problem.n;
  const float *a = session.upload(problem.a), *b = session.upload(problem.b);
  float *c = session.output<float>(problem.elements);
  const sycl::nd_range<2> grid(sycl::range<2>(n / per_item, n / per_item),
                               sycl::range<2>(side, side));

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 2> a_tile(sycl::range<2>(block, depth), handler);
      sycl::local_accessor<float, 2> b_tile(sycl::range<2>(depth, block), handler);
      handler.parallel_for(grid, [=](sycl::nd_item<2> item) {
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        const int row = item.get_group(0) * block + y, column = item.get_group(1) * block + x;
        float sums[per_item][per_item] = {};
        for (int start = 0; start < n; start += depth) {
          for (int i = 0; i < per_item; ++i) {
            a_tile[y + i * side][x] = a[(row + i * side) * n + start + x];
            b_tile[y][x + i * side] = b[(start + y) * n + column + i * side];
          }
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < depth; ++k)
            for (int i = 0; i < per_item; ++i)
              for (int j = 0; j < per_item; ++j)
                sums[i][j] += a_tile[y + i * side][k] * b_tile[k][x + j * side];
          sycl::group_barrier(item.get_group());
        }
        for (int i = 0; i < per_item; ++i)
          for (int j = 0; j < per_item; ++j)
            c[(row + i * side) * n + column + j * side] = sums[i][j];
      });
    });
  });
  problem.check(session.download(c, problem.elements));
}
