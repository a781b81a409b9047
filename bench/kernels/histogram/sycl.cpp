#include "support/sycl_session.hpp"

#include "problem.hpp"

using local_counter =
    sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                     sycl::access::address_space::local_space>;
using global_counter =
    sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device,
                     sycl::access::address_space::global_space>;

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const histogram problem(session.size());
  constexpr int bins = histogram::bins, group_size = histogram::group_size;
  const int n = problem.n;
  const std::uint8_t *bytes = session.upload(problem.bytes);
  auto *counts = session.output<unsigned>(bins);

  session.measure(problem.work(), [&] {
    session.queue.memset(counts, 0, bins * sizeof(unsigned));
    session.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<unsigned, 1> partial(sycl::range<1>(bins), handler);
      handler.parallel_for(bench::covering(problem.groups * group_size, group_size),
                           [=](sycl::nd_item<1> item) {
                             const int local = item.get_local_id(0),
                                       first = item.get_group(0) * histogram::per_group;
                             const int last = sycl::min(first + histogram::per_group, n);
                             for (int bin = local; bin < bins; bin += group_size) partial[bin] = 0;
                             sycl::group_barrier(item.get_group());
                             for (int i = first + local; i < last; i += group_size)
                               local_counter(partial[bytes[i]]).fetch_add(1);
                             sycl::group_barrier(item.get_group());
                             for (int bin = local; bin < bins; bin += group_size)
                               global_counter(counts[bin]).fetch_add(partial[bin]);
                           });
    });
  });
  problem.check(session.download(counts, bins));
}
