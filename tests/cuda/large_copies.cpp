// Several threads share a large copy of pageable memory. Whichever ends last, the copy ends whole.
// RUN: sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -O2 %s %test_driver -o %t && %t
#include "check.hpp"

int main() {
  constexpr std::size_t bytes = (4 << 20) + 123;
  sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
  char *const on_device = sycl::malloc_device<char>(bytes, queue);
  std::vector<char> sent(bytes), received(bytes);
  for (std::size_t round = 1; round <= 300; ++round) {
    for (std::size_t at = round; at < bytes; at += 4099) sent[at] = static_cast<char>(at + round);
    sent.back() = static_cast<char>(round);
    queue.copy(sent.data(), on_device, bytes);
    queue.copy(on_device, received.data(), bytes).wait();
    CHECK(received == sent);
  }
  sycl::free(on_device, queue);
}
