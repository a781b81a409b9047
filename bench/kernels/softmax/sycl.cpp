#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const softmax problem(session.size());
  constexpr int lanes = softmax::lanes;
  const int rows = problem.rows, columns = problem.columns;
  const float *scores = session.upload(problem.scores);
  float *shares = session.output<float>(problem.elements);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(rows * lanes, softmax::group_size),
                               [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(lanes)]] {
                                 const sycl::sub_group team = item.get_sub_group();
                                 const int row = item.get_global_id(0) / lanes,
                                           lane = team.get_local_linear_id();
                                 if (row >= rows) return;
                                 const float *in = scores + row * columns;
                                 float *out = shares + row * columns;

                                 float top = -INFINITY;
                                 for (int i = lane; i < columns; i += lanes)
                                   top = sycl::fmax(top, in[i]);
                                 for (int mask = lanes / 2; mask > 0; mask /= 2)
                                   top =
                                       sycl::fmax(top, sycl::permute_group_by_xor(team, top, mask));
                                 float sum = 0;
                                 for (int i = lane; i < columns; i += lanes)
                                   sum += sycl::exp(in[i] - top);
                                 for (int mask = lanes / 2; mask > 0; mask /= 2)
                                   sum += sycl::permute_group_by_xor(team, sum, mask);
                                 const float scale = 1.0f / sum;
                                 for (int i = lane; i < columns; i += lanes)
                                   out[i] = sycl::exp(in[i] - top) * scale;
                               });
  });
  problem.check(session.download(shares, problem.elements));
}
