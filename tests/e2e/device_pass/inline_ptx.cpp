// Source for NVIDIA GPUs runs there, and its other branch everywhere else.
//
// BUILD: -O2 -fsycl-targets=nvptx64-nvidia-cuda,spir64 --offload-arch=sm_75,sm_80
// BUILD: -O0 -g -fsycl-targets=nvidia_gpu_sm_75,nvidia_gpu_sm_80
#include "expect.hpp"

using sycl::ext::oneapi::experimental::device_global;
using test::queue;

#ifdef __NVPTX__
extern "C" SYCL_EXTERNAL float __nv_fmaxf(float, float);
#endif

namespace {

constexpr unsigned items = 1 << 13;
[[maybe_unused]] device_global<int> on_nvidia{1};

struct answer {
  unsigned architecture, bits, neighbour, low, swapped;
  float square, larger;
  double sum;
};

answer compute(sycl::sub_group own, unsigned word) {
  answer found{};
  const auto real = static_cast<float>(word % 64);
#if defined(__SYCL_DEVICE_ONLY__) && defined(__NVPTX__)
  static_cast<void>(own);
  found.architecture = __SYCL_CUDA_ARCH__ * on_nvidia;
  asm("popc.b32 %0, %1;" : "=r"(found.bits) : "r"(word));
  asm("mul.f32 %0, %1, %1;" : "=f"(found.square) : "f"(real));
  found.sum = 0.5;
  asm volatile("add.f64 %0, %0, %1;" : "+d"(found.sum) : "d"(double{real}));
  unsigned short half = 0;
  asm("{ .reg .b16 high; mov.b32 {%0, high}, %1; }" : "=h"(half) : "r"(word));
  found.low = half;
  asm volatile("{ .reg .pred p; shfl.sync.bfly.b32 %0|p, %1, %2, 31, -1; }"
               : "=r"(found.swapped)
               : "r"(word), "n"(2));
  found.neighbour = __nvvm_shfl_sync_idx_i32(~0U, word, __nvvm_read_ptx_sreg_laneid() ^ 1, 31);
  found.larger = __nv_fmaxf(real, __nvvm_fmax_f(9, real));
#else
  found.bits = sycl::popcount(word);
  found.square = real * real;
  found.sum = 0.5 + real;
  found.low = word % 65536;
  found.swapped = sycl::permute_group_by_xor(own, word, 2);
  found.neighbour = sycl::permute_group_by_xor(own, word, 1);
  found.larger = sycl::fmax(real, 9.0F);
#endif
  return found;
}

} // namespace

int main() {
  test::require(sycl::aspect::fp64);
  unsigned architecture = 0;
  if (queue().get_backend() == sycl::backend::ext_oneapi_cuda)
    architecture =
        std::stof(queue().get_device().get_info<sycl::info::device::version>()) >= 8 ? 800 : 750;

  const auto out = test::shared_array<answer>(items);
  constexpr unsigned spread = 0x01010101;
  queue()
      .parallel_for<class mixed>(sycl::nd_range<1>(items, 64),
                                 [to = out.get()](sycl::nd_item<1> item) {
                                   to[item.get_global_id(0)] = compute(
                                       item.get_sub_group(), item.get_global_id(0) * spread);
                                 })
      .wait();
  CHECK(sycl::is_compatible<class mixed>(queue().get_device()));

  for (unsigned item = 0; item < items; ++item) {
    const unsigned word = item * spread, real = word % 64;
    CHECK_EQ(out[item].architecture, architecture);
    CHECK_EQ(out[item].bits, __builtin_popcount(word));
    CHECK_EQ(out[item].square, real * real);
    CHECK_EQ(out[item].sum, 0.5 + real);
    CHECK_EQ(out[item].low, word % 65536);
    CHECK_EQ(out[item].swapped, (item ^ 2) * spread);
    CHECK_EQ(out[item].neighbour, (item ^ 1) * spread);
    CHECK_EQ(out[item].larger, std::max(real, 9U));
  }
}
