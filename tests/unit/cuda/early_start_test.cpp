// Kernels that start while the one ahead is ending. The test driver refuses such a launch of code
// that does not wait, or that has non-coherent loads.
#include "tests/unit/cuda/fixture.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/stream.hpp"
#include "support/early_start.hpp"

namespace sheaf::test {
namespace {

std::string module_with(const std::string &version, const std::string &target,
                        const std::string &body) {
  return ".version " + version + "\n.target sm_" + target + "\n.func helper()\n{\n}\n" +
         entry_with(abi::ptx_narrow_entry) + "{\n" + body + "}\n";
}

std::string image_with(unsigned flags) {
  const std::string narrow = module_with("7.0", "75", "ld.global.nc.b32 %r1, [%rd1];\n");
  return "// sheaf-ptx 2 0 " + std::to_string(flags) + ' ' + std::to_string(narrow.size()) + '\n' +
         narrow + ptx_preamble + entry_with(abi::ptx_wide_entry);
}

/// For each launch since the last call, `e` if it started early, or else `p`.
std::string take_starts() {
  std::string starts;
  for (const test_driver::launch &each : std::exchange(control().launches, {}))
    starts += each.starts_early ? 'e' : 'p';
  return starts;
}

class cuda_early_start : public cuda_test {
protected:
  const described_kernel early_source{"e", abi::kernel_kind::range,
                                      image_with(abi::ptx_may_start_early)};
  const described_kernel plain_source{"p", abi::kernel_kind::range, image_with(0)};
};

TEST(early_start, the_entry_waits_first_and_its_loads_are_coherent) {
  EXPECT_EQ(
      with_early_start(module_with("7.0", "75", "ld.global.nc.b32;\nld.global.nc.L2::256B.u8;\n")),
      module_with("7.8", "90", "\tgriddepcontrol.wait;\nld.global.b32;\nld.global.L2::256B.u8;\n"));
  EXPECT_EQ(with_early_start(module_with("10.0", "120", "")),
            module_with("10.0", "120", "\tgriddepcontrol.wait;\n"));
}

TEST_F(cuda_early_start, only_a_flagged_narrow_entry_starts_early) {
  const auto early = gpu().load(early_source.descriptor),
             plain = gpu().load(plain_source.descriptor);
  backend::kernel_launch wide = launch_of(*early, {1, 1, 1});
  wide.geometry.global_offset[0] = 1;
  for (const auto &each : {launch_of(*early, {1, 1, 1}), launch_of(*plain, {1, 1, 1}), wide})
    stream().launch(each);
  EXPECT_EQ(take_starts(), "epp");
}

TEST_F(cuda_early_start, an_older_card_gets_the_code_as_it_was_compiled) {
  control().cards = {89};
  stream().launch(launch_of(*gpu().load(early_source.descriptor), {1, 1, 1}));
  EXPECT_EQ(take_starts(), "p");
  EXPECT_NE(early_source.ptx.find(control().modules.at(0)), std::string::npos);
}

TEST_F(cuda_early_start, a_batch_starts_early_only_if_all_after_its_first_can) {
  cuda::context &context = static_cast<cuda::device &>(gpu()).gpu();
  const auto call_of = [&](const described_kernel &source) {
    const auto code = gpu().load(source.descriptor);
    const cuda::function &entry =
        static_cast<const cuda::kernel &>(*code).general_code().function_for(false, 1);
    return cuda::launch_call{
        entry.handle, {1, 1, 1}, {1, 1, 1}, 0, {}, std::vector<std::byte>(8), entry.starts_early};
  };
  const cuda::launch_call early = call_of(early_source), plain = call_of(plain_source);
  cuda::backlog waiting(context, static_cast<cuda::stream &>(stream()).handle());
  waiting.make_chains(plain);
  for (const auto &[kinds, starts] :
       {std::pair("eeee", "peee"), {"peee", "peee"}, {"eepe", "pppp"}, {"ep", "ep"}}) {
    for (const char kind : std::string(kinds))
      waiting.add_launch([&](cuda::launch_call &call) { call = kind == 'e' ? early : plain; });
    waiting.issue_up_to(waiting.end());
    EXPECT_EQ(take_starts(), starts) << kinds;
  }
}

TEST_F(cuda_early_start, a_small_node_behind_one_kernel_starts_early_and_takes_no_other_code) {
  const auto early = gpu().load(early_source.descriptor),
             plain = gpu().load(plain_source.descriptor);
  const backend::kernel_launch small = launch_of(*early, {1, 1, 1});
  std::vector<backend::graph_node> nodes{{std::monostate(), {}},
                                         {small, {0}},
                                         {small, {1}},
                                         {launch_of(*plain, {1, 1, 1}), {2}},
                                         {small, {3}},
                                         {small, {3, 4}},
                                         {launch_of(*early, {1 << 20, 1, 1}), {5}}};
  const auto graph = cuda::graph_maker(static_cast<cuda::device &>(gpu())).make(nodes);
  graph->launch(stream());
  EXPECT_EQ(take_starts(), "pepepp");

  nodes[1].work = nodes[3].work;
  EXPECT_TRUE(graph->update(nodes));
  nodes[2].work = nodes[3].work;
  EXPECT_FALSE(graph->update(nodes));
}

} // namespace
} // namespace sheaf::test
