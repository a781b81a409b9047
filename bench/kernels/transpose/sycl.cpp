#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const transpose problem(session.size());
  constexpr int tile = transpose::tile, group_rows = transpose::group_rows;
  const int rows = problem.rows, columns = problem.columns;
  const float *in = session.upload(problem.in);
  float *out = session.output<float>(problem.elements);
  const sycl::nd_range<2> tiles(sycl::range<2>(rows / tile * group_rows, columns),
                                sycl::range<2>(group_rows, tile));

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 2> staged(sycl::range<2>(tile, tile + 1), handler);
      handler.parallel_for(tiles, [=](sycl::nd_item<2> item) {
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        const int top = item.get_group(0) * tile, left = item.get_group(1) * tile;
        for (int i = 0; i < tile; i += group_rows)
          staged[y + i][x] = in[(top + y + i) * columns + left + x];
        sycl::group_barrier(item.get_group());
        for (int i = 0; i < tile; i += group_rows)
          out[(left + y + i) * rows + top + x] = staged[x][y + i];
      });
    });
  });
  problem.check(session.download(out, problem.elements));
}
