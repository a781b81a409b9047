#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const tree_sum problem(session.size());
  constexpr int group_size = tree_sum::group_size;
  const int n = problem.n;
  const float *values = session.upload(problem.values);
  float *sums = session.output<float>(problem.groups);

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 1> partial(sycl::range<1>(group_size), handler);
      handler.parallel_for(bench::covering(problem.groups * group_size, group_size),
                           [=](sycl::nd_item<1> item) {
                             const int local = item.get_local_id(0), group = item.get_group(0);
                             const int i = group * tree_sum::per_group + local;
                             float sum = i < n ? values[i] : 0.0f;
                             if (i + group_size < n) sum += values[i + group_size];
                             partial[local] = sum;
                             for (int stride = group_size / 2; stride > 0; stride /= 2) {
                               sycl::group_barrier(item.get_group());
                               if (local < stride) partial[local] += partial[local + stride];
                             }
                             if (local == 0) sums[group] = partial[0];
                           });
    });
  });
  problem.check(session.download(sums, problem.groups));
}
