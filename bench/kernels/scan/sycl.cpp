#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const scan problem(session.size());
  constexpr int group_size = scan::group_size;
  const int n = problem.n, groups = problem.groups;
  const int *values = session.upload(problem.values);
  int *sums = session.output<int>(n), *totals = session.output<int>(groups);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(n, group_size), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0), local = item.get_local_id(0);
      const int sum = sycl::inclusive_scan_over_group(item.get_group(), i < n ? values[i] : 0,
                                                      sycl::plus<int>());
      if (i < n) sums[i] = sum;
      if (local == group_size - 1) totals[item.get_group(0)] = sum;
    });
    session.queue.parallel_for(bench::covering(group_size, group_size), [=](sycl::nd_item<1> item) {
      const int local = item.get_local_id(0);
      int carry = 0;
      for (int start = 0; start < groups; start += group_size) {
        const int i = start + local;
        const int sum =
            carry + sycl::inclusive_scan_over_group(item.get_group(), i < groups ? totals[i] : 0,
                                                    sycl::plus<int>());
        if (i < groups) totals[i] = sum;
        carry = sycl::group_broadcast(item.get_group(), sum, group_size - 1);
      }
    });
    session.queue.parallel_for(bench::covering(n, group_size), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0), group = item.get_group(0);
      if (group > 0 && i < n) sums[i] += totals[group - 1];
    });
  });
  problem.check(session.download(sums, n));
}
