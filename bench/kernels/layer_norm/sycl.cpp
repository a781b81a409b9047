#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const layer_norm problem(session.size());
  constexpr int group_size = layer_norm::group_size;
  const int columns = problem.columns;
  const float *values = session.upload(problem.values), *gain = session.upload(problem.gain);
  float *normalised = session.output<float>(problem.elements);
  const sycl::nd_range<1> grid = bench::covering(problem.rows * group_size, group_size);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(grid, [=](sycl::nd_item<1> item) {
      const int local = item.get_local_id(0), first = item.get_group(0) * columns;
      const auto average = [&](float part) {
        return sycl::reduce_over_group(item.get_group(), part, sycl::plus<float>()) /
               static_cast<float>(columns);
      };
      float sum = 0, squares = 0;
      for (int i = local; i < columns; i += group_size) sum += values[first + i];
      const float mean = average(sum);
      for (int i = local; i < columns; i += group_size)
        squares += (values[first + i] - mean) * (values[first + i] - mean);
      const float scale = sycl::rsqrt(average(squares) + layer_norm::epsilon);
      for (int i = local; i < columns; i += group_size)
        normalised[first + i] = (values[first + i] - mean) * scale * gain[i];
    });
  });
  problem.check(session.download(normalised, problem.elements));
}
