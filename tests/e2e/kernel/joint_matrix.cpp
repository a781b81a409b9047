// Joint matrices of each vendor's types and shapes, against plain loops. The numbers are small
// integers, so that every product is exact.
#include "check.hpp"
#include "shared_array.hpp"

namespace {

using namespace sycl::ext::oneapi::experimental::matrix;
namespace intel = sycl::ext::intel::experimental::matrix;
using sycl::half;
using sycl::sub_group;
using sycl::ext::oneapi::bfloat16;
using sycl::ext::oneapi::experimental::architecture;
constexpr layout by_rows = layout::row_major, by_columns = layout::col_major;
constexpr layout packed = layout::ext_intel_packed;
constexpr int untouched = 77;

template <class T> using held = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;

template <class T> auto global(T *pointer) {
  return sycl::address_space_cast<sycl::access::address_space::global_space,
                                  sycl::access::decorated::no>(pointer);
}

/// A matrix in shared memory, with `slack` unused elements before it and after each line.
template <class T> struct array {
  array(int rows, int columns, layout order, int slack, int seed)
      : order(order), slack(slack), stride(slack + (order == by_columns ? rows : columns) * pack()),
        size(slack + stride * (order == by_columns ? columns : rows / pack())),
        memory(test::shared_array<T>(size)) {
    std::fill_n(memory.get(), size, T(untouched));
    // Unsigned bytes go beyond 127, where a wrong sign would show.
    const int scale = std::is_unsigned_v<T> ? 25 : 1, least = std::is_unsigned_v<T> ? 0 : -4;
    for (int row = 0; row < rows; ++row)
      for (int column = 0; column < columns; ++column)
        at(row, column) = T(least + scale * ((row * 37 + column * column * 11 + seed) % 97 % 9));
  }
  int pack() const { return order == packed ? 4 / sizeof(T) : 1; }
  T &at(int row, int column) const {
    if (order == by_columns) return memory[slack + column * stride + row];
    return memory[slack + row / pack() * stride + column * pack() + row % pack()];
  }
  T *first() const { return memory.get() + slack; }

  layout order;
  int slack, stride, size;
  decltype(test::shared_array<T>(0)) memory;
};

template <int Size, class Body> void run(Body body) {
  test::queue()
      .parallel_for(sycl::nd_range<1>(Size, Size),
                    [=](sycl::nd_item<1> item)
                        [[sycl::reqd_sub_group_size(Size)]] { body(item.get_sub_group()); })
      .wait();
}

enum class place { global, local };

template <class Ta, class Tb, class Tc, class Td, int M, int N, int K, layout LayoutA,
          layout LayoutB, int Size, place From>
void check_product(const char *name) {
  if (Size == 8 && !test::runs_sub_groups_of_8()) return;
  // A slack of 1 misaligns every line.
  for (const auto &[slack, order] : {std::pair(16, by_rows), {16, by_columns}, {1, by_rows}}) {
    const array<held<Ta>> a(M, K, LayoutA, slack, 1);
    const array<held<Tb>> b(K, N, LayoutB, slack, 2);
    const array<Tc> c(M, N, order, slack, 3);
    const array<Td> d(M, N, order, slack, 4);
    test::queue().submit([&, slack = slack, order = order](sycl::handler &group) {
      const sycl::local_accessor<held<Ta>> local_a(a.size, group);
      const sycl::local_accessor<held<Tb>> local_b(b.size, group);
      const auto kernel =
          [=, a_all = a.memory.get(), b_all = b.memory.get(), a_stride = a.stride,
           b_stride = b.stride, stride = c.stride, addend = c.first(),
           result = d.first()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Size)]] {
            const sub_group team = item.get_sub_group();
            const auto load = [&](auto &matrix, const auto *all, const auto &local, int apart) {
              if constexpr (From == place::local) {
                for (std::size_t i = item.get_local_id(0); i < local.size(); i += Size)
                  local[i] = all[i];
                sycl::group_barrier(team);
                const auto first = local.template get_multi_ptr<sycl::access::decorated::no>();
                joint_matrix_load(team, matrix, first + slack, apart);
              } else {
                joint_matrix_load(team, matrix, global(all) + slack, apart);
              }
            };
            joint_matrix<sub_group, Ta, use::a, M, K, LayoutA> left;
            joint_matrix<sub_group, Tb, use::b, K, N, LayoutB> right;
            joint_matrix<sub_group, Tc, use::accumulator, M, N> start;
            joint_matrix<sub_group, Td, use::accumulator, M, N> sums;
            joint_matrix_prefetch<M, K>(team, a_all + slack, a_stride, LayoutA);
            load(left, a_all, local_a, a_stride);
            load(right, b_all, local_b, b_stride);
            joint_matrix_load(team, start, global(addend), stride, order);
            joint_matrix_mad(team, sums, left, right, start);
            joint_matrix_store(team, sums, global(result), stride, order);
          };
      group.parallel_for(sycl::nd_range<1>(Size, Size), kernel);
    });
    test::queue().wait();

    for (int row = 0; row < M; ++row)
      for (int column = 0; column < N; ++column) {
        double want = c.at(row, column);
        for (int k = 0; k < K; ++k) want += double(a.at(row, k)) * double(b.at(k, column));
        const double got = std::exchange(d.at(row, column), Td(untouched));
        if (got != want)
          FAIL(name, ", slack ", slack, ": [", row, "][", column, "] is ", got, ", want ", want);
      }
    CHECK_EQ(std::count(d.memory.get(), d.memory.get() + d.size, Td(untouched)), d.size);
  }
}
#define CHECK_PRODUCT(...) check_product<__VA_ARGS__>(#__VA_ARGS__)

void products_of_nvidia() {
  using precision::tf32;
  CHECK_PRODUCT(half, half, float, float, 16, 16, 16, by_rows, by_rows, 32, place::local);
  // The rest take the same code there, and Intel's CPU driver needs seconds to compile each.
  const sycl::backend back_end = test::queue().get_backend();
  if (back_end == sycl::backend::opencl || back_end == sycl::backend::ext_oneapi_level_zero) return;
  CHECK_PRODUCT(half, half, half, half, 32, 8, 16, by_columns, by_rows, 32, place::global);
  CHECK_PRODUCT(bfloat16, bfloat16, float, float, 8, 32, 16, by_columns, by_columns, 32,
                place::local);
  CHECK_PRODUCT(tf32, tf32, float, float, 16, 16, 8, by_rows, by_rows, 32, place::local);
  CHECK_PRODUCT(int8_t, int8_t, int, int, 16, 16, 16, by_rows, by_columns, 32, place::local);
  if (test::queue().get_device().has(sycl::aspect::fp64))
    CHECK_PRODUCT(double, double, double, double, 8, 8, 4, by_rows, by_rows, 32, place::global);
}

void products_of_intel() {
  CHECK_PRODUCT(bfloat16, bfloat16, float, float, 8, 16, 16, by_rows, packed, 16, place::global);
  CHECK_PRODUCT(int8_t, uint8_t, int, int, 3, 8, 32, by_rows, packed, 8, place::global);
  CHECK_PRODUCT(uint8_t, int8_t, int, int, 8, 16, 32, by_rows, packed, 32, place::global);
  CHECK_PRODUCT(half, half, float, half, 5, 11, 22, by_rows, packed, 32, place::global);
}

template <int Size> void elements_keep_their_places() {
  constexpr int rows = 8, columns = 16;
  const array<float> in(rows, columns, by_rows, 0, 5);
  const array<half> as_a(rows, columns, by_columns, 0, 0);
  const array<std::int8_t> as_b(rows, columns, packed, 0, 0);
  run<Size>([from = in.first(), a_out = as_a.first(), b_out = as_b.first()](sub_group team) {
    joint_matrix<sub_group, float, use::accumulator, rows, columns> sums;
    joint_matrix<sub_group, half, use::a, rows, columns, by_columns> a;
    joint_matrix<sub_group, half, use::b, rows, columns, packed> wide_b;
    joint_matrix<sub_group, std::int8_t, use::b, rows, columns, packed> b;
    joint_matrix_load(team, sums, global(from), columns, by_rows);
    joint_matrix_apply(team, sums, [](float &x) { x *= 2; });
    intel::joint_matrix_apply(team, sums, [](float &x, std::size_t row, std::size_t column) {
      x += static_cast<float>(10 * row + column);
    });
    joint_matrix_copy(team, sums, a);
    joint_matrix_copy(team, a, wide_b);
    joint_matrix_fill(team, b, 3);
    joint_matrix_apply(team, wide_b, b, [](half &x, std::int8_t &y) { y += static_cast<int>(x); });
    intel::joint_matrix_store(team, a, global(a_out), rows);
    intel::joint_matrix_store(team, b, global(b_out), 4 * columns);
  });
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      const float want = 2 * in.at(row, column) + static_cast<float>(10 * row + column);
      CHECK_EQ(as_a.at(row, column), want);
      CHECK_EQ(int{as_b.at(row, column)}, want + 3);
    }
}

void checked_accesses_stay_inside() {
  constexpr int height = 11, width = 21, side = 16;
  const array<float> whole(height, width, by_rows, 3, 6), before(height, width, by_rows, 3, 6);
  const array<float> seen(8, side, by_rows, 0, 0);
  run<16>([all = whole.first(), stride = whole.stride, out = seen.first()](sub_group team) {
    joint_matrix<sub_group, float, use::accumulator, 8, side> tile, ones;
    intel::joint_matrix_load_checked(team, tile, global(all), stride, by_rows, height, width, 8,
                                     16);
    intel::joint_matrix_fill_checked(team, ones, 1, height, width, 8, 16);
    joint_matrix_apply(team, tile, ones, [](float &x, float one) { x += 100 * one; });
    joint_matrix_store(team, tile, global(out), side, by_rows);
    intel::joint_matrix_store_checked(team, tile, global(all), stride, by_rows, height, width, 8,
                                      16);
  });
  for (int row = 0; row < 8; ++row)
    for (int column = 0; column < side; ++column) {
      const bool is_inside = 8 + row < height && 16 + column < width;
      CHECK_EQ(seen.at(row, column), is_inside ? before.at(8 + row, 16 + column) += 100 : 0);
    }
  CHECK(std::equal(whole.memory.get(), whole.memory.get() + whole.size, before.memory.get()));
}

void tf32_rounds_to_even() {
  CHECK_EQ(round_to_tf32(1 + 0x1p-11f), 1);
  CHECK_EQ(round_to_tf32(1 + 0x3p-11f), 1 + 0x1p-9);
  CHECK_EQ(round_to_tf32(-1 - 0x1.01p-11f), -1 - 0x1p-10);
  CHECK(sycl::isnan(round_to_tf32(sycl::bit_cast<float>(0x7f800001))));
}

void queries_name_shapes() {
  using pvc = matrix_params<architecture::intel_gpu_pvc, std::int8_t, std::uint8_t, int>;
  static_assert(pvc::M == 8 && pvc::N == 16 && pvc::K == 32);
  static_assert(std::is_same_v<pvc::joint_matrix_b<sub_group, packed>,
                               joint_matrix<sub_group, std::uint8_t, use::b, 32, 16, packed>>);
  static_assert(matrix_params<architecture::nvidia_gpu_sm_80, double, double, double>::K == 4);
  static_assert(
      matrix_params<architecture::intel_cpu_spr, bfloat16, bfloat16, float, float, 3, 5, 8>::N ==
      5);
  static_assert(
      matrix_params<architecture::nvidia_gpu_sm_90, half, half, half, float, 8, 32, 16>::M == 8);

  const sycl::device device = test::queue().get_device();
  CHECK(device.has(sycl::aspect::ext_intel_matrix));
  const auto all =
      device.get_info<sycl::ext::oneapi::experimental::info::device::matrix_combinations>();
  CHECK(std::any_of(all.begin(), all.end(), [](const combination &each) {
    return each.atype == matrix_type::fp16 && each.dtype == matrix_type::fp32 && each.msize == 16 &&
           each.nsize == 16 && each.ksize == 16;
  }));
  for (const combination &each : all) CHECK((each.msize == 0) != (each.max_msize == 0));
}

} // namespace

int main() {
  test::require(sycl::aspect::fp16);
  products_of_nvidia();
  products_of_intel();
  elements_keep_their_places<32>();
  checked_accesses_stay_inside();
  tf32_rounds_to_even();
  queries_name_shapes();
}
