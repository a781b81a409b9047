// Choosing among an image's cubins. The test driver reads a cubin as it does PTX.
#include "tests/unit/cuda/fixture.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/ptx_image.hpp"

namespace sheaf::test {
namespace {

using cuda_machine_code = cuda_test;

std::string words(std::initializer_list<std::uint64_t> numbers) {
  return {reinterpret_cast<const char *>(numbers.begin()), numbers.size() * sizeof(std::uint64_t)};
}

std::string record(unsigned card, const std::string &code) {
  return words({card, code.size()}) + code;
}

std::string cubin(unsigned card) {
  return record(card, "// cubin " + std::to_string(card) + '\n' + ptx_preamble +
                          entry_with(abi::ptx_narrow_entry));
}

/// Its stride is the whole closure.
std::string ptx_with_stride() { return ptx_with("[8]", 0, 0, "// %rd1\n", " 0 8 3 4"); }

/// The image's size leaves out the zero that `described_kernel` adds.
struct kernel_with_appendix : described_kernel {
  kernel_with_appendix(const std::string &text, const std::string &appendix)
      : described_kernel("k", abi::kernel_kind::nd_range, text + '\0' + appendix) {
    --images[0].size;
  }
};

const std::string &last_launched() {
  return control().modules.at(control().launches.back().module);
}

TEST_F(cuda_machine_code, a_card_takes_the_newest_cubin_of_its_major_version) {
  control().cards = {80, 89, 90};
  const kernel_with_appendix source(ptx_with("[8]"),
                                    words({0}) + cubin(86) + cubin(80) + cubin(100));
  for (const std::size_t card : {0, 1, 2}) gpu(card).load(source.descriptor);
  ASSERT_EQ(control().modules.size(), 3U);
  EXPECT_TRUE(control().modules[0].starts_with("// cubin 80"));
  EXPECT_TRUE(control().modules[1].starts_with("// cubin 86"));
  EXPECT_TRUE(control().modules[2].starts_with(ptx_preamble));
}

TEST_F(cuda_machine_code, the_ptx_runs_if_the_driver_refuses_the_cubin) {
  const kernel_with_appendix source(ptx_with("[8]"),
                                    words({0}) + record(90, "from a later toolkit"));
  stream().launch(launch_of(*gpu().load(source.descriptor), {1, 1, 1}));
  EXPECT_EQ(count_calls("cuModuleLoadDataEx"), 2U);
  EXPECT_TRUE(last_launched().starts_with(ptx_preamble));
}

TEST_F(cuda_machine_code, a_cubin_with_likely_strides_runs_only_launches_that_have_them) {
  const kernel_with_appendix source(ptx_with_stride(), words({1, 16}) + cubin(90));
  const auto code = gpu().load(source.descriptor);
  for (const auto &[stride, start] :
       {std::pair(16, "// cubin 90"), {17, "// 17"}, {16, "// cubin"}}) {
    closure = stride;
    stream().launch(launch_of(*code, {1, 1, 1}));
    EXPECT_TRUE(last_launched().starts_with(start)) << last_launched();
  }
}

TEST_F(cuda_machine_code, a_general_cubin_serves_until_the_quick_variant_is_compiled) {
  const kernel_with_appendix source(ptx_with_stride(), words({0}) + cubin(90));
  const auto code = gpu().load(source.descriptor);
  const auto step = [&] {
    stream().launch(launch_of(*code, {1, 1, 1}));
    return last_launched();
  };
  closure = 24;
  // With work on the GPU the variant cannot be loaded, however soon it is compiled.
  constexpr std::byte zero{};
  stream().fill({allocate(memory_kind::device, 1), {1}, {&zero, 1}});
  EXPECT_TRUE(step().starts_with("// cubin 90"));
  do stream().synchronize();
  while (step().starts_with("// cubin 90"));
  EXPECT_TRUE(last_launched().starts_with("// 24"));
}

TEST_F(cuda_machine_code, the_driver_never_sees_a_kernel_with_too_much_private_memory) {
  const described_kernel source(
      "k", abi::kernel_kind::range,
      ptx_with("[8]", 0, 0, "\t.local .align 8 .b8 \t__local_depot0[524296];\n"));
  cuda::program ahead(static_cast<cuda::device &>(gpu()).gpu(), {},
                      cuda::ptx_image(source.ptx, 8, 90));
  ahead.compile_ahead();
  EXPECT_TRUE(fails(failure::kernel_not_supported, "private memory",
                    [&] { gpu().load(source.descriptor); }));
  EXPECT_EQ(count_calls("cuLibraryLoadData") + count_calls("cuModuleLoadDataEx"), 0U);
}

TEST_F(cuda_machine_code, a_damaged_appendix_is_refused) {
  for (const std::string &appendix : {std::string("short"), words({2, 16, 16}), words({1}),
                                      words({0, 90}), words({0, 90, UINT64_MAX})})
    EXPECT_TRUE(fails(failure::build, "damaged",
                      [&] { cuda::ptx_image(ptx_with_stride() + '\0' + appendix, 8, 90); }));
}

} // namespace
} // namespace sheaf::test
