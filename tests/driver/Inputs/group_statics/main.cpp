#include "shared.hpp"

static work_group_static<int> hidden;

int main() {
  sycl::queue queue;
  int *const seen = sycl::malloc_shared<int>(1, queue);
  queue
      .parallel_for(sycl::nd_range<1>(8, 8),
                    [=](sycl::nd_item<1> item) {
                      if (item.get_local_id(0) == 3) {
                        of_this_file() = 3;
                        hidden = 4;
                        store_elsewhere();
                      }
                      sycl::group_barrier(item.get_group());
                      if (item.get_local_id(0) == 5)
                        *seen =
                            1000 * common + 100 * of_the_program() + 10 * of_this_file() + hidden;
                    })
      .wait();
  std::cout << *seen << '\n';
#ifdef WITHOUT_GROUPS
  queue.single_task([] { hidden = 1; });
#endif
}
