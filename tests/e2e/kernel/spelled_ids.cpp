// Code from CUDA spells out its global id with a constant, which need not be the group's width.
#include "check.hpp"
#include "shared_array.hpp"

namespace {

constexpr int height = 48, groups_in_row = 45;

template <int Constant> void check(sycl::range<2> local) {
  const int width = static_cast<int>(local[1]), pitch = (Constant + width) * groups_in_row;
  const auto cells = test::shared_array<int>(std::size_t{height} * pitch);
  const sycl::nd_range<2> space({height, groups_in_row * local[1]}, local);
  test::queue().parallel_for(space, [=, out = cells.get()](sycl::nd_item<2> item) {
    const int x = static_cast<int>(item.get_group(1) * Constant + item.get_local_id(1));
    const int y = static_cast<int>(item.get_group(0)) * static_cast<int>(item.get_local_range(0)) +
                  static_cast<int>(item.get_local_id(0));
    out[y * pitch + x] += x + y + 1;
  });
  test::queue().wait();
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < pitch; ++x) {
      const bool is_reached = x % Constant < width && x / Constant < groups_in_row;
      CHECK_EQ(cells[y * pitch + x], is_reached ? x + y + 1 : 0);
    }
}

} // namespace

int main() {
  for (const std::size_t rows : {1, 8})
    for (const std::size_t width : {2, 3, 4}) {
      if (width <= 3) check<3>({rows, width});
      check<4>({rows, width});
    }
}
