// Shuffles whose lanes and distances are known only at run time, for each size of value and
// sub-group.
#include "check.hpp"
#include "shared_array.hpp"

namespace {

template <class T, unsigned Size> void check_shuffles() {
  constexpr unsigned items = 64;
  const auto sources = test::shared_array<unsigned>(items);
  const auto picked = test::shared_array<T>(items), shifted = test::shared_array<T>(items);
  // Both halves of a long value differ from lane to lane.
  const auto value_of = [](unsigned id) { return static_cast<T>(0x100000003ULL * (id + 1)); };
  for (const unsigned distance : {1U, 5U, Size - 1}) {
    for (unsigned id = 0; id < items; ++id) sources[id] = (id * 7 + distance) % Size;
    test::queue()
        .parallel_for(sycl::nd_range<1>(items, items),
                      [=, from = sources.get(), picked = picked.get(), shifted = shifted.get()](
                          sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Size)]] {
                        const unsigned id = item.get_local_id(0);
                        const sycl::sub_group team = item.get_sub_group();
                        picked[id] = sycl::select_from_group(team, value_of(id), from[id]);
                        shifted[id] = sycl::shift_group_left(team, value_of(id), distance);
                      })
        .wait();
    for (unsigned id = 0; id < items; ++id) {
      CHECK_EQ(picked[id], value_of(id / Size * Size + sources[id]));
      if (id % Size + distance < Size) CHECK_EQ(shifted[id], value_of(id + distance));
    }
  }
}

template <unsigned Size> void check_size() {
  const auto sizes = test::queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::count(sizes.begin(), sizes.end(), Size) == 0) return;
  check_shuffles<std::uint32_t, Size>();
  check_shuffles<std::uint64_t, Size>();
}

} // namespace

int main() {
  check_size<8>();
  check_size<16>();
  check_size<32>();
}
