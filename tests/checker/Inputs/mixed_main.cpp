// Right, but only by what mixed_part.cpp does. With an argument, it has a fault of its own.
#include <sycl/sycl.hpp>

#include <thread>

void fill_on_device(sycl::queue &queue, int *data);
void announce();
void await_announcement();
SYCL_EXTERNAL void store(int *to, int value);

int main(int count, char **) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(8, queue), *result = sycl::malloc_shared<int>(8, queue);
  fill_on_device(queue, data);
  std::thread producer([&] {
    queue.parallel_for(8, [=](int i) { store(result + i, data[i]); }).wait();
    announce();
  });
  await_announcement();
  const bool is_right = result[7] == 7;
  producer.join();
  if (count > 1) queue.parallel_for(8, [=](int i) { store(result, i); }).wait();
  return is_right ? 0 : 1;
}
