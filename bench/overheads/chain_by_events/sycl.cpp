// The cost of a launch on an out-of-order queue, where each depends on the event of the last.
#include "support/sycl_session.hpp"

#include "overheads/counter.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  session.queue = sycl::queue(session.queue.get_context(), session.queue.get_device());
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});
  const sycl::nd_range<1> one_group = bench::covering(1, launch_counter::group_size);
  sycl::event last;

  session.measure({}, [&] {
    ++counter.launches;
    last = session.queue.parallel_for(one_group, last, [=](sycl::nd_item<1> item) {
      if (item.get_global_id(0) == 0) ++*count;
    });
  });
  counter.check(session.download(count, 1));
}
