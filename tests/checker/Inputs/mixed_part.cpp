#include <sycl/sycl.hpp>

#include <future>

namespace {
std::promise<void> news;
}

void announce() { news.set_value(); }
void await_announcement() { news.get_future().wait(); }

void fill_on_device(sycl::queue &queue, int *data) {
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> one(8, group), other(8, group);
        group.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
          const std::size_t own = item.get_local_id(0);
          one[own] = other[7 - own] = static_cast<int>(own);
          sycl::group_barrier(item.get_group());
          data[own] = 7 - other[own] + one[0];
        });
      })
      .wait();
}

SYCL_EXTERNAL void store(int *to, int value) { *to = value; }
