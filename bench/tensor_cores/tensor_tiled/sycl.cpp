// A product on tensor cores, whose tiles come through local memory.
#include "support/sycl_session.hpp"

#include "tensor_cores/problem.hpp"

using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::half;

constexpr int tile = tensor_product::tile, block = tensor_product::block;
constexpr int down = tensor_product::tiles_down, across = tensor_product::tiles_across;
constexpr int teams_across = tensor_product::teams_across, group_size = tensor_product::group_size;
constexpr int depth = tensor_product::depth;
constexpr int a_stride = tensor_product::a_stride, b_stride = tensor_product::b_stride;

void copy_eight(half *to, const half *from) {
  *reinterpret_cast<sycl::uint4 *>(to) = *reinterpret_cast<const sycl::uint4 *>(from);
}

template <class T> auto global(T *pointer) {
  return sycl::address_space_cast<sycl::access::address_space::global_space,
                                  sycl::access::decorated::no>(pointer);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const tensor_product problem(session.size());
  const int n = problem.n;
  const half *a = session.upload(std::vector<half>(problem.a.begin(), problem.a.end()));
  const half *b = session.upload(std::vector<half>(problem.b.begin(), problem.b.end()));
  float *c = session.output<float>(problem.elements);
  const sycl::nd_range<2> grid(sycl::range<2>(n / block, n / block * group_size),
                               sycl::range<2>(1, group_size));

  session.measure(problem.mixed_work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      const sycl::local_accessor<half> a_tile(block * a_stride, handler);
      const sycl::local_accessor<half> b_tile(depth * b_stride, handler);
      handler.parallel_for(grid, [=](sycl::nd_item<2> item) {
        const sycl::sub_group team = item.get_sub_group();
        const int id = item.get_local_id(1);
        const int top = item.get_group(0) * block, side = item.get_group(1) * block;
        const int row = id / 32 / teams_across * down * tile,
                  column = id / 32 % teams_across * across * tile;
        const auto a_first = a_tile.get_multi_ptr<sycl::access::decorated::no>();
        const auto b_first = b_tile.get_multi_ptr<sycl::access::decorated::no>();
        joint_matrix<sycl::sub_group, float, use::accumulator, tile, tile> sums[down][across];
        for (int i = 0; i < down; ++i)
          for (int j = 0; j < across; ++j) joint_matrix_fill(team, sums[i][j], 0);
        for (int start = 0; start < n; start += depth) {
          for (int pass = 0; pass < block * depth / 8 / group_size; ++pass) {
            const int at = 8 * (id + pass * group_size);
            copy_eight(&a_tile[at / depth * a_stride + at % depth],
                       a + (top + at / depth) * n + start + at % depth);
            copy_eight(&b_tile[at / block * b_stride + at % block],
                       b + (start + at / block) * n + side + at % block);
          }
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < depth; k += tile) {
            joint_matrix<sycl::sub_group, half, use::a, tile, tile, layout::row_major> left;
            joint_matrix<sycl::sub_group, half, use::b, tile, tile, layout::row_major>
                right[across];
            for (int j = 0; j < across; ++j)
              joint_matrix_load(team, right[j], b_first + k * b_stride + column + j * tile,
                                b_stride);
            for (int i = 0; i < down; ++i) {
              joint_matrix_load(team, left, a_first + (row + i * tile) * a_stride + k, a_stride);
              for (int j = 0; j < across; ++j)
                joint_matrix_mad(team, sums[i][j], left, right[j], sums[i][j]);
            }
          }
          sycl::group_barrier(item.get_group());
        }
        for (int i = 0; i < down; ++i)
          for (int j = 0; j < across; ++j)
            joint_matrix_store(team, sums[i][j],
                               global(c) + (top + row + i * tile) * n + side + column + j * tile, n,
                               layout::row_major);
      });
    });
  });
  problem.check(session.download(c, problem.elements));
}
