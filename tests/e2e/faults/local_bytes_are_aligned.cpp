// An array of bytes in local memory holds vectors, whatever lies before it.
#include "check.hpp"
#include "shared_array.hpp"

int main() {
  using sycl::ext::oneapi::group_local_memory_for_overwrite;
  constexpr int items = 32;
  const auto sums = test::shared_array<int>(items);
  test::queue()
      .parallel_for(sycl::nd_range<1>(items, items),
                    [sums = sums.get()](sycl::nd_item<1> item) {
                      const int id = item.get_local_id(0);
                      char *const odd =
                          *group_local_memory_for_overwrite<char[3]>(item.get_group());
                      char *const bytes =
                          *group_local_memory_for_overwrite<char[16 * items]>(item.get_group());
                      auto *const fours = reinterpret_cast<sycl::int4 *>(bytes);
                      if (id < 3) odd[id] = static_cast<char>(id);
                      fours[id] = sycl::int4(id);
                      sycl::group_barrier(item.get_group());
                      const int misalignment = reinterpret_cast<std::uintptr_t>(bytes) % 16;
                      sums[id] = fours[items - 1 - id].w() + odd[id % 3] + 100 * misalignment;
                    })
      .wait();
  for (int id = 0; id < items; ++id) CHECK_EQ(sums[id], items - 1 - id + id % 3);
}
