// Joint matrices and packed arithmetic reach NVIDIA's own instructions, with no flag for the card.
// RUN: sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -O2 -c %s -o %t.o
// RUN: llvm-strings %t.o | sed -n '/^.target sm_80/,$p' | FileCheck %s --implicit-check-not=.local
#include <sycl/ext/oneapi/dot_product.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::ext::oneapi::bfloat16;

struct results {
  int dots[2];
  sycl::half2 halves;
  std::uint32_t pair;
};

/// As code that was converted from CUDA has it.
sycl::int4 bytes_of(int word) {
  return sycl::vec<int, 1>(word).as<sycl::vec<std::int8_t, 4>>().convert<int>();
}
int dp4a(int x, int y, int sum) {
  const sycl::int4 a = bytes_of(x), b = bytes_of(y);
  return sum + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

void run(sycl::handler &group, const int *in, results *out, float *sums, int depth) {
  const sycl::local_accessor<bfloat16> tiles(4096, group);
  group.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
    // CHECK-DAG: dp4a.u32.s32
    out->dots[0] = sycl::ext::oneapi::dot_acc(static_cast<unsigned>(in[0]), in[1], in[2]);
    // CHECK-DAG: dp4a.s32.s32
    // CHECK-DAG: dp4a.s32.s32
    out->dots[1] = dp4a(in[3] >> 4 & 0x0f0f0f0f, in[4], dp4a(0x01010101, in[5], 0));
    // CHECK-DAG: fma.rn.f16x2
    const auto halves = sycl::bit_cast<sycl::half2>(in[6]);
    out->halves = sycl::fma(halves, halves, out->halves);
    // CHECK-DAG: fma.rn.bf16x2
    const auto pair = sycl::bit_cast<sycl::marray<bfloat16, 2>>(in[7]);
    out->pair =
        sycl::bit_cast<std::uint32_t>(sycl::ext::oneapi::experimental::fma(pair, pair, pair));

    // An array of matrices stays in registers, though no pragma unrolls its loops.
    // CHECK: ldmatrix.sync.aligned.m8n8.x4.shared.b16
    // CHECK: ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16
    // CHECK-COUNT-8: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
    const sycl::sub_group team = item.get_sub_group();
    const auto first = tiles.get_multi_ptr<sycl::access::decorated::no>();
    joint_matrix<sycl::sub_group, float, use::accumulator, 16, 16> c[4];
    for (auto &each : c) joint_matrix_fill(team, each, 0);
    for (int k = 0; k < depth; k += 16) {
      joint_matrix<sycl::sub_group, bfloat16, use::a, 16, 16, layout::row_major> a;
      joint_matrix<sycl::sub_group, bfloat16, use::b, 16, 16, layout::row_major> b;
      joint_matrix_load(team, a, first + k, 64);
      for (int j = 0; j < 4; ++j) {
        joint_matrix_load(team, b, first + 64 * k + 16 * j, 64);
        joint_matrix_mad(team, c[j], a, b, c[j]);
      }
    }
    for (int j = 0; j < 4; ++j)
      joint_matrix_store(team, c[j], sums + 16 * j, 64, layout::row_major);
  });
}
