// What programs written for DPC++ take for granted, and SYCL 2020 does not promise.
// BUILD: -O3 -std=c++17
#if SYCL_LANGUAGE_VERSION != 202012L
#error "the driver must define SYCL_LANGUAGE_VERSION before any header"
#endif

#include <CL/sycl.hpp>

#if defined(__INTEL_LLVM_COMPILER) || defined(__LIBSYCL_MAJOR_VERSION)
#error "libraries would take these for a promise of what is not there"
#endif
static_assert(__SYCL_COMPILER_VERSION >= 20250101 && SYCL_EXT_INTEL_USM_ADDRESS_SPACES >= 2);

// One name from each standard header that programs forget to include.
template <class...> constexpr bool exist = true;
static_assert(exist<std::chrono::seconds, decltype(std::cout), decltype(&std::strcmp), std::div_t,
                    std::float_t, std::FILE, std::int8_t, std::vector<int>, std::array<int, 1>,
                    decltype(std::is_sorted("", "")), std::function<void()>, std::string,
                    std::unique_ptr<int>, decltype(std::gcd(1, 1)), std::stringstream,
                    std::ofstream, decltype(std::setw(1)), std::mutex, std::optional<int>,
                    std::tuple<>, std::unordered_map<int, int>, std::variant<int>> &&
              INT_MAX == std::numeric_limits<int>::max() && FLT_MAX > 0);
#ifndef assert
#error "<cassert> is missing"
#endif

#include "expect.hpp"

#include <sycl/ext/oneapi/dot_product.hpp>
#include <sycl/ext/oneapi/experimental/cuda/builtins.hpp>
#include <sycl/half_type.hpp>

namespace {

namespace oneapi = sycl::ext::oneapi;
namespace intel = sycl::ext::intel;
using test::queue;

void check_old_spellings() {
  namespace old = cl::sycl;
  int values[64], total = 0;
  std::iota(values, values + 64, 0);
  old::queue chosen{old::default_selector()};
  CHECK(chosen.get_device() == queue().get_device());
  CHECK_EQ(old::cpu_selector()(chosen.get_device()) >= 0, chosen.get_device().is_cpu());
  {
    old::buffer<int> data(values, 64), sum(&total, 1);
    CHECK_EQ(data.get_count(), 64);
    chosen.submit([&](old::handler &group) {
      const auto in = data.get_access<old::access::mode::read_write>(group);
      const auto out = sum.get_access<old::access::mode::atomic>(group);
      const old::accessor<int, 1, old::access::mode::read_write, old::access::target::local> tile(
          32, group);
      const old::local_accessor<int, 0> first(group);
      group.parallel_for<class reverse>(old::nd_range<1>(64, 32), [=](old::nd_item<1> item) {
        const old::global_ptr<int> global = in.get_pointer();
        const old::local_ptr<int> local = tile.get_pointer();
        const std::size_t own = item.get_local_id(0), index = item.get_global_id(0);
        local[own] = global[index];
        if (own == 0) first = global[index];
        item.barrier(old::access::fence_space::local_space);
        global[index] = local[31 - own];
        old::atomic<int>(out[0]).fetch_add(first);
      });
    });
  }
  CHECK(values[0] == 31 && values[63] == 32 && total == 32 * 32);
}

void numbers(int &failed_line, int one) {
  static_assert(std::is_same_v<decltype(sycl::pow(2.0F, 3)), float> && sizeof(sycl::float3) == 16);
  EXPECT(sycl::fabs(sycl::pow(2.0F * one, 3) - 8) < 1e-5F && std::plus<>()(one, 2) == 3);

  const std::int32_t mixed = 0x7f80ff02 * one; // 127, -128, -1 and 2, or 127, 128, 255 and 2
  const auto bits = static_cast<std::uint32_t>(mixed);
  EXPECT(oneapi::dot_acc(mixed, mixed, 1) == 32519 && oneapi::dot_acc(bits, bits, 0) == 97542);
  EXPECT(oneapi::dot_acc(mixed, bits, 0) == -506 && oneapi::dot_acc(bits, mixed, 6) == -500);
  EXPECT(oneapi::dot_acc(sycl::vec<std::int8_t, 4>(-one), sycl::vec<std::uint8_t, 4>(200), 0) ==
         -800);

  namespace ext = oneapi::experimental;
  const oneapi::bfloat16 two = 2 * one, nan = std::numeric_limits<oneapi::bfloat16>::quiet_NaN();
  const sycl::vec<oneapi::bfloat16, 2> pair(-two, nan);
  EXPECT(ext::sqrt(two) == 1.4140625F && ext::fma(two, two, -two) == 2 && ext::isnan(nan));
  EXPECT(ext::fmax(nan, two) == 2 && ext::fabs(pair).x() == 2 && ext::isnan(pair).y() == -1);
  EXPECT(ext::exp2(sycl::marray<oneapi::bfloat16, 3>(two))[2] == 4);
  EXPECT(sycl::fabs(ext::native::tanh(0.5F * one) - 0.46211716F) < 1e-3F);
}

/// Only a kernel is refused these.
struct host_only {
  virtual ~host_only() = default;
  virtual long double third(long double x) const {
    asm volatile("nop");
    return x / 3;
  }
};

void scale(const float *__restrict in, float *__restrict out, std::size_t row) {
  const sycl::float4 four = reinterpret_cast<const sycl::float4 *>(in)[row];
#pragma unroll
  for (int i = 0; i < 4; ++i) out[4 * row + i] = four[i] * oneapi::experimental::cuda::ldg(in + 2);
}

void check_pointers() {
  const auto in = test::shared_array<float>(200), out = test::shared_array<float>(200);
  std::iota(in.get(), in.get() + 200, 0.0F);
  queue()
      .parallel_for(50,
                    [from = in.get(), to = out.get()](std::size_t row) {
                      const sycl::global_ptr<const float> global = intel::device_ptr<float>(from);
                      scale(global, intel::raw_host_ptr<float>(to).get(), row);
                      if (!sheaf::on_device()) to[row] = static_cast<float>(host_only().third(1));
                    })
      .wait();
  for (int i = 0; i < 200; ++i) CHECK_EQ(out[i], 2 * i);
  CHECK(host_only().third(6) == 2);
}

/// The sum that shuffles alone give, and the size that the kernel saw.
template <int Size> std::pair<int, int> sum_sub_group() {
  const auto out = test::shared_array<int>(2);
  const auto sum = [to = out.get()](sycl::sub_group g) {
    const int size = static_cast<int>(g.get_max_local_range()[0]);
    int value = 1;
    for (int distance = size / 2; distance > 0; distance /= 2)
      value += sycl::shift_group_left(g, value, distance);
    if (g.leader() && g.get_group_linear_id() == 0) to[0] = value, to[1] = size;
  };
  const sycl::nd_range<1> extent(64, 64);
  if constexpr (Size == 0)
    queue().parallel_for(extent, [=](sycl::nd_item<1> item) { sum(item.get_sub_group()); });
  else
    queue().parallel_for(extent, [=](sycl::nd_item<1> item) [[intel::reqd_sub_group_size(Size)]] {
      sum(item.get_sub_group());
    });
  queue().wait();
  return {out[0], out[1]};
}

template <int... Sizes> void check_sub_group_sizes() {
  const auto offered = queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  CHECK(*std::max_element(offered.begin(), offered.end()) == 32);
  CHECK(sum_sub_group<0>() == std::pair(32, 32));
  const auto check = [&](int size, auto launch) {
    const bool is_part_of_a_warp =
        queue().get_backend() == sycl::backend::ext_oneapi_cuda && size < 32;
    if (is_part_of_a_warp || std::count(offered.begin(), offered.end(), size) != 0)
      CHECK(launch() == std::pair(size, size));
    else
      CHECK_THROWS(sycl::errc::kernel_not_supported, "sub-groups of", launch());
  };
  (check(Sizes, sum_sub_group<Sizes>), ...);
}

/// Each work-group waits for the one that started before it.
void check_waiting_on_an_atomic() {
  constexpr int groups = 64;
  const auto result = test::shared_array<float>(1);
  int *const state = sycl::malloc_device<int>(3, queue());
  auto *const sum = reinterpret_cast<float *>(state + 2);
  queue().memset(state, 0, 3 * sizeof(int));
  queue().parallel_for(sycl::nd_range<1>(groups * 8L, 8), [=](sycl::nd_item<1> item) {
    constexpr auto relaxed = sycl::memory_order::relaxed;
    using counter = sycl::atomic_ref<int, relaxed, sycl::memory_scope::device>;
    if (!item.get_group().leader()) return;
    const int ticket = counter(state[0])++;
    while (counter(state[1]).load() != ticket) {
    }
    sycl::atomic_ref<float, relaxed, sycl::memory_scope::device>(*sum) += 0.5F;
    counter(state[1]).store(ticket + 1);
  });
  queue().copy(sum, result.get(), 1).wait();
  CHECK_EQ(result[0], groups / 2);
  sycl::free(state, queue());
}

template <class Query> void check_intel_query(sycl::aspect needed) {
  const sycl::device device = queue().get_device();
  if (device.has(needed))
    CHECK(device.get_info<Query>() > 0);
  else
    CHECK_THROWS(sycl::errc::feature_not_supported, "aspect", device.get_info<Query>());
}

void check_queries() {
  check_intel_query<intel::info::device::free_memory>(sycl::aspect::ext_intel_free_memory);
  check_intel_query<intel::info::device::memory_clock_rate>(
      sycl::aspect::ext_intel_memory_clock_rate);
  const std::string version = queue().get_device().get_info<sycl::info::device::version>();
  unsigned major = 0, minor = 0;
  char point = 0;
  std::istringstream(version.substr(version.find_first_of("0123456789"))) >> major >> point >>
      minor;
  CHECK(major > 0 && point == '.');

  using hint = intel::property::queue::no_immediate_command_list;
  CHECK(sycl::queue(hint()).has_property<hint>());
}

void check_old_images() {
  using order = sycl::image_channel_order;
  using type = sycl::image_channel_type;
  using mode = sycl::access::mode;
  // Two rows of two texels, with a pitch of three.
  const sycl::float4 texels[] = {sycl::float4(0),  sycl::float4(8),  sycl::float4(-1),
                                 sycl::float4(16), sycl::float4(24), sycl::float4(-1)};
  sycl::int4 results[3];
  CHECK(queue().get_device().has(sycl::aspect::ext_intel_legacy_image));
  {
    sycl::image<2> source(texels, order::rgba, type::fp32, {2, 2},
                          sycl::range<1>(3 * sizeof *texels));
    sycl::image<1> target(results, order::rgba, type::signed_int32, 3);
    const sycl::sampler blend(sycl::coordinate_normalization_mode::unnormalized,
                              sycl::addressing_mode::clamp_to_edge, sycl::filtering_mode::linear);
    queue().submit([&](sycl::handler &group) {
      const auto in = source.get_access<sycl::float4, mode::read>(group);
      const sycl::accessor<sycl::int4, 1, mode::write, sycl::access::target::image> out(target,
                                                                                        group);
      group.single_task([=] {
        out.write(0, in.read(sycl::float2(1, 1), blend).convert<int>());
        out.write(1, in.read(sycl::int2(5, 0), blend).convert<int>());
        out.write(2, in.read(sycl::int2(in.get_range()[0] - 1, 1)).convert<int>());
      });
    });
    // Integers are not blended.
    CHECK_EQ((target.get_access<sycl::int4, mode::read>().read(1.25F, blend).x()), 8);
  }
  CHECK(results[0].x() == 12 && results[1].y() == 8 && results[2].w() == 24);
  CHECK_THROWS(sycl::errc::feature_not_supported, "rgba", sycl::image<1>(order::rg, type::fp32, 1));
}

} // namespace

int main() {
  check_old_spellings();
  RUN_ON_HOST_AND_DEVICE(numbers);
  check_pointers();
  check_sub_group_sizes<8, 16, 32, 64>();
  check_waiting_on_an_atomic();
  check_queries();
  check_old_images();
}
