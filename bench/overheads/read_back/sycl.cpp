// The cost of a launch whose small result the host copies to ordinary memory.
#include "support/sycl_session.hpp"

#include "overheads/counter.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  launch_counter counter;
  int *count = session.upload(std::vector<int>{0});
  const sycl::nd_range<1> one_group = bench::covering(1, launch_counter::group_size);
  std::vector<int> seen(1);

  session.measure({}, [&] {
    ++counter.launches;
    session.queue.parallel_for(one_group, [=](sycl::nd_item<1> item) {
      if (item.get_global_id(0) == 0) ++*count;
    });
    session.queue.memcpy(seen.data(), count, sizeof(int)).wait();
  });
  counter.check(seen);
}
