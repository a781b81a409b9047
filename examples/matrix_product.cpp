// Buffers, work-groups, local memory and barriers: a matrix product in tiles.
#include <sycl/sycl.hpp>

#include <iostream>

constexpr std::size_t size = 256, tile = 16;
using matrix = sycl::buffer<float, 2>;

template <class Formula> matrix make_matrix(sycl::queue &queue, Formula element) {
  matrix result{sycl::range(size, size)};
  queue.submit([&](sycl::handler &group) {
    sycl::accessor out(result, group, sycl::write_only, sycl::no_init);
    group.parallel_for(result.get_range(),
                       [=](sycl::id<2> at) { out[at] = element(at[0], at[1]); });
  });
  return result;
}

matrix multiply(sycl::queue &queue, matrix left, matrix right) {
  matrix result{sycl::range(size, size)};
  queue.submit([&](sycl::handler &group) {
    // The accessors make this kernel wait for those that write its inputs.
    sycl::accessor a(left, group, sycl::read_only), b(right, group, sycl::read_only);
    sycl::accessor c(result, group, sycl::write_only, sycl::no_init);
    sycl::local_accessor<float, 2> a_tile({tile, tile}, group), b_tile({tile, tile}, group);

    group.parallel_for(sycl::nd_range<2>({size, size}, {tile, tile}), [=](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
      const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
      float sum = 0;
      for (std::size_t start = 0; start < size; start += tile) {
        a_tile[y][x] = a[row][start + x];
        b_tile[y][x] = b[start + y][column];
        sycl::group_barrier(item.get_group());
        for (std::size_t k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group());
      }
      c[row][column] = sum;
    });
  });
  return result;
}

int main() {
  sycl::queue queue;
  // A lower triangle of ones times an upper one is min(row, column) + 1.
  matrix lower = make_matrix(queue, [](auto row, auto column) { return column <= row; });
  matrix upper = make_matrix(queue, [](auto row, auto column) { return column >= row; });
  matrix product = multiply(queue, lower, upper);

  const sycl::host_accessor got(product, sycl::read_only);
  std::size_t right = 0;
  for (std::size_t row = 0; row < size; ++row)
    for (std::size_t column = 0; column < size; ++column)
      right += got[row][column] == std::min(row, column) + 1;
  std::cout << right << " of " << got.size() << " elements are right\n";
  return right == got.size() ? 0 : 1;
}
