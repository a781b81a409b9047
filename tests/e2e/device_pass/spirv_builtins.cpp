// The `__spirv_` functions that code for DPC++ calls in a device pass.
#include "expect.hpp"

using test::queue;

namespace {

constexpr unsigned group_size = 64, groups = 3, items = group_size * groups;

#ifdef __SYCL_DEVICE_ONLY__
using __spv::Scope;
using operation = __spv::GroupOperation;

void queries(int &failed_line, sycl::nd_item<2> item) {
  EXPECT(__spirv_GlobalInvocationId_x() == item.get_global_id(1));
  EXPECT(__spirv_BuiltInGlobalInvocationId.y == item.get_global_id(0));
  EXPECT(__spirv_BuiltInLocalInvocationId(0) == item.get_local_id(1));
  EXPECT(__spirv_WorkgroupId_y() == item.get_group(0) && __spirv_NumWorkgroups_y() == groups);
  EXPECT(__spirv_WorkgroupSize_x() == 32 && __spirv_GlobalSize_y() == 2 * groups);
  const sycl::sub_group own = item.get_sub_group();
  EXPECT(__spirv_BuiltInSubgroupLocalInvocationId == own.get_local_linear_id());
  EXPECT(__spirv_SubgroupId() == own.get_group_linear_id());
  EXPECT(__spirv_NumSubgroups() * __spirv_BuiltInSubgroupMaxSize() == group_size);
}

// Each collective is called before its result is looked at, so that no work-item skips it.
void collectives(int &failed_line, unsigned position) {
  const unsigned lane = __spirv_SubgroupLocalInvocationId(), width = __spirv_SubgroupSize();
  const unsigned found[] = {__spirv_GroupIAdd(Scope::Workgroup, operation::Reduce, 1U),
                            __spirv_GroupIAdd(Scope::Workgroup, operation::ExclusiveScan, 1U),
                            __spirv_GroupUMax(Scope::Subgroup, operation::InclusiveScan, lane),
                            __spirv_GroupSMin(Scope::Subgroup, operation::Reduce, lane - 1),
                            __spirv_GroupBroadcast(Scope::Workgroup, position, 40U),
                            __spirv_GroupAny(Scope::Workgroup, position == 63),
                            __spirv_GroupAll(Scope::Subgroup, lane != 3),
                            __spirv_SubgroupShuffleXorINTEL(lane, 1),
                            __spirv_SubgroupShuffleDownINTEL(lane, lane + width, 3),
                            __spirv_SubgroupShuffleUpINTEL(lane, lane + width, 3)};
  const unsigned wanted[] = {group_size, position, lane,     ~0U,      40,
                             1,          0,        lane ^ 1, lane + 3, lane + width - 3};
  for (std::size_t at = 0; at < std::size(found); ++at) EXPECT(found[at] == wanted[at]);

  if (lane % 2 == 1) {
    const unsigned count = __spirv_GroupNonUniformIAdd(Scope::Subgroup, operation::Reduce, 1U);
    const unsigned voters = __spirv_GroupNonUniformBallot(Scope::Subgroup, lane < 4)[0];
    const unsigned partner = __spirv_GroupNonUniformShuffle(Scope::Subgroup, lane, lane ^ 2);
    const bool is_first = __spirv_GroupNonUniformElect(Scope::Subgroup);
    EXPECT(count == width / 2 && voters == 0b1010 && partner == (lane ^ 2));
    EXPECT(is_first == (lane == 1));
  }
}

void memory(int &failed_line, unsigned position, unsigned *local, int *global) {
  using semantics = __spv::MemorySemanticsMask;
  local[position] = position;
  __spirv_ControlBarrier(Scope::Workgroup, Scope::Workgroup,
                         semantics::AcquireRelease | semantics::WorkgroupMemory);
  EXPECT(local[group_size - 1 - position] == group_size - 1 - position);
  __spirv_AtomicIAdd(global, Scope::Device, semantics::None, 2);
  __spirv_AtomicSMin(global + 1, Scope::Device, semantics::None, -static_cast<int>(position));
  __spirv_AtomicUMax(global + 2, Scope::Device, semantics::None, static_cast<int>(position) - 1);
  if (__spirv_AtomicCompareExchange(global + 3, Scope::Device, 0, 0, 9, 0) == 0)
    __spirv_AtomicISub(global + 4, Scope::Device, semantics::None, 1);
}
#endif

} // namespace

int main() {
  const auto lines = test::shared_array<int>(items);
  std::fill_n(lines.get(), items, -1);
  std::array<int, 5> totals{};
  int *global = sycl::malloc_device<int>(totals.size(), queue());
  queue().copy(totals.data(), global, totals.size());
  queue().submit([&](sycl::handler &group) {
    const sycl::local_accessor<unsigned> local(group_size, group);
    group.parallel_for(sycl::nd_range<2>({2 * groups, 32}, {2, 32}),
                       [local, global, failed = lines.get()](sycl::nd_item<2> item) {
                         static_cast<void>(local), static_cast<void>(global);
                         int failed_line = -1;
#ifdef __SYCL_DEVICE_ONLY__
                         failed_line = 0;
                         queries(failed_line, item);
                         collectives(failed_line, item.get_local_linear_id());
                         memory(failed_line, item.get_local_linear_id(), &local[0], global);
#endif
                         failed[item.get_global_linear_id()] = failed_line;
                       });
  });
  queue().copy(global, totals.data(), totals.size()).wait();
  for (unsigned item = 0; item < items; ++item) CHECK_EQ(lines[item], 0);
  CHECK(totals == std::array<int, 5>{2 * items, -63, -1, 9, -1});
  sycl::free(global, queue());
}
