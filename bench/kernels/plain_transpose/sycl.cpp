#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const plain_transpose problem(session.size());
  const std::size_t side = problem.side, group_side = plain_transpose::group_side;
  const float *in = session.upload(problem.in);
  float *out = session.output<float>(side * side);
  const sycl::nd_range<2> grid({side, side}, {group_side, group_side});

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(grid, [=](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
      out[column * side + row] = in[row * side + column];
    });
  });
  problem.check(session.download(out, side * side));
}
