#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const row_softmax problem(session.size());
  const int rows = problem.rows, columns = problem.columns;
  const float *in = session.upload(problem.in);
  float *out = session.output<float>(problem.in.size());

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(rows, 128), [=](sycl::nd_item<1> item) {
      const int row = item.get_global_id(0);
      if (row >= rows) return;
      float largest = in[row * columns], sum = 0;
      for (int i = 0; i < columns; ++i) largest = sycl::max(largest, in[row * columns + i]);
      for (int i = 0; i < columns; ++i) sum += sycl::exp(in[row * columns + i] - largest);
      for (int i = 0; i < columns; ++i)
        out[row * columns + i] = sycl::exp(in[row * columns + i] - largest) / sum;
    });
  });
  problem.check(session.download(out, problem.in.size()));
}
