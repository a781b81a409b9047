// The cost of a launch on an out-of-order queue, where each writes the buffer that the last wrote.
#include "support/sycl_session.hpp"

#include "overheads/counter.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  session.queue = sycl::queue(session.queue.get_context(), session.queue.get_device());
  launch_counter counter;
  std::vector<int> result{0};
  const sycl::nd_range<1> one_group = bench::covering(1, launch_counter::group_size);
  {
    sycl::buffer<int, 1> buffer(result.data(), sycl::range<1>(1));
    session.measure({}, [&] {
      ++counter.launches;
      session.queue.submit([&](sycl::handler &handler) {
        sycl::accessor count(buffer, handler, sycl::read_write);
        handler.parallel_for(one_group, [=](sycl::nd_item<1> item) {
          if (item.get_global_id(0) == 0) ++count[0];
        });
      });
    });
  }
  counter.check(result);
}
