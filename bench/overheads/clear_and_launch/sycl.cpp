// The cost of clearing a total and launching the kernel that adds to it, in a long in-order run.
#include "support/sycl_session.hpp"

#include "overheads/counter.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});
  int *total = session.output<int>(1);
  const sycl::nd_range<1> one_group = bench::covering(1, launch_counter::group_size);

  session.measure({}, [&] {
    ++counter.launches;
    session.queue.memset(total, 0, sizeof(int));
    session.queue.parallel_for(one_group, [=](sycl::nd_item<1> item) {
      if (item.get_global_id(0) == 0) *count += ++*total;
    });
  });
  counter.check(session.download(count, 1));
}
