// The cost of a launch in a long in-order run.
#include "support/sycl_session.hpp"

#include "overheads/counter.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});
  const sycl::nd_range<1> one_group = bench::covering(1, launch_counter::group_size);

  session.measure({}, [&] {
    ++counter.launches;
    session.queue.parallel_for(one_group, [=](sycl::nd_item<1> item) {
      if (item.get_global_id(0) == 0) ++*count;
    });
  });
  counter.check(session.download(count, 1));
}
