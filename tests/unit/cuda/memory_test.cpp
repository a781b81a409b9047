// Allocations, copies and fills.
#include "tests/unit/cuda/fixture.hpp"

#include "support/system/threads.hpp"

#include <cstring>

namespace sheaf::test {
namespace {

using cuda_memory = cuda_test;

constexpr memory_kind every_kind[] = {memory_kind::pageable, memory_kind::host, memory_kind::shared,
                                      memory_kind::device};

void number_bytes(std::byte *first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; ++at) first[at] = static_cast<std::byte>(at % 251);
}

TEST_F(cuda_memory, has_any_alignment_and_is_freed_as_it_was_made) {
  for (const memory_kind kind : {memory_kind::host, memory_kind::shared, memory_kind::device})
    for (const std::size_t alignment : {1, 256, 512, 65536}) {
      void *memory = gpu().allocate(kind, 100, alignment);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % alignment, 0U);
      gpu().deallocate(kind, memory, 100);
    }
  EXPECT_EQ(count_calls("cuMemAllocManaged"), 4U);
  EXPECT_EQ(count_calls("cuMemFree_v2"), 4U);
}

TEST_F(cuda_memory, threads_share_a_large_copy_of_pageable_memory) {
  if (process_cores().size() < 2) GTEST_SKIP() << "this process has one core";
  constexpr std::size_t bytes = (33 << 20) + 5;
  const auto there = allocate(memory_kind::device, bytes);
  const auto original = allocate(memory_kind::pageable, bytes);
  const auto back = allocate(memory_kind::pageable, bytes + 1);
  number_bytes(original.first, bytes);
  gpu().copy_now({there, original, {bytes}});
  gpu().copy_now({back, there, {bytes}});
  EXPECT_EQ(std::memcmp(back.first, original.first, bytes), 0);
  EXPECT_EQ(back.first[bytes], std::byte{0});
  EXPECT_EQ(count_calls("cuMemcpyAsync"), 2 * 34U);

  control().failures["cuMemcpyAsync"] = status::invalid_value;
  EXPECT_TRUE(fails(failure::runtime, "cuMemcpyAsync",
                    [&] { gpu().copy_now({there, original, {bytes}}); }));

  // Memory from CUDA's own allocator looks pageable to Sheaf, and the host cannot read it.
  constexpr std::size_t fewer = 8 << 20;
  const backend::strided_memory foreign{allocate(memory_kind::device, fewer).first};
  const std::size_t before = count_calls("cuMemcpyAsync");
  gpu().copy_now({there, foreign, {fewer}});
  EXPECT_EQ(count_calls("cuMemcpyAsync"), before + 1);
}

TEST_F(cuda_memory, a_freed_block_serves_the_next_of_its_kind_and_size) {
  for (const memory_kind kind : {memory_kind::host, memory_kind::device}) {
    void *first = gpu().allocate(kind, 100'000, 1);
    gpu().deallocate(kind, first, 100'000);
    EXPECT_NE(gpu().allocate(kind, 200'000, 1), first);
    EXPECT_EQ(gpu().allocate(kind, 100'100, 1), first);
    EXPECT_NE(gpu().allocate(kind, 100'100, 1), first);
  }
  EXPECT_EQ(count_calls("cuMemFree_v2") + count_calls("cuMemFreeHost"), 0U);
}

TEST_F(cuda_memory, spare_blocks_are_few_and_give_way_when_memory_is_short) {
  constexpr std::size_t bytes = test_driver::memory_bytes / 256;
  std::vector<void *> blocks(256);
  for (void *&block : blocks) block = gpu().allocate(memory_kind::device, bytes, 1);
  for (void *block : blocks) gpu().deallocate(memory_kind::device, block, bytes);
  EXPECT_EQ(test_driver::live_allocations(), 4U);
  EXPECT_NE(gpu().allocate(memory_kind::device, test_driver::memory_bytes, 1), nullptr);
}

TEST_F(cuda_memory, pinned_shared_memory_never_touches_managed_memory) {
  chosen.cuda_shared_is_pinned = true;
  const auto shared = allocate(memory_kind::shared, 64);
  stream().prefetch(shared.first, 64);
  stream().advise(shared.first, 64, 1);
  EXPECT_FALSE(gpu().can_enqueue({shared, shared, {1}}));
  gpu().deallocate(memory_kind::shared, shared.first, 64);
  for (const char *symbol : {"cuMemAllocManaged", "cuMemPrefetchAsync", "cuMemAdvise"})
    EXPECT_EQ(count_calls(symbol), 0U) << symbol;
  EXPECT_EQ(count_calls("cuMemHostAlloc"), 1U);
}

TEST_F(cuda_memory, shared_memory_is_pinned_where_the_host_could_not_touch_it_beside_a_kernel) {
  control().has_concurrent_managed_access = false;
  allocate(memory_kind::shared, 64);
  EXPECT_EQ(count_calls("cuMemAllocManaged"), 0U);
  platform = {};
  chosen.cuda_shared_is_pinned = false;
  allocate(memory_kind::shared, 64);
  EXPECT_EQ(count_calls("cuMemAllocManaged"), 1U);
}

class cuda_memory_beside_work : public cuda_test {
protected:
  static constexpr std::size_t quarter = test_driver::memory_bytes / 4;

  cuda_memory_beside_work() {
    control().cards = {90, 90};
    code = gpu().load(source.descriptor);
    stream().launch(launch_of(*code, {1, 1, 1}));
  }

  void *allocate_and_free(memory_kind kind, std::size_t bytes, std::size_t card = 0) {
    void *const first = gpu(card).allocate(kind, bytes, 1);
    if (first) gpu(card).deallocate(kind, first, bytes);
    return first;
  }

  const described_kernel source{"k"};
  std::unique_ptr<backend::kernel> code;
};

TEST_F(cuda_memory_beside_work, is_used_again_and_goes_back_when_the_work_has_ended) {
  for (const std::size_t card : {0, 1})
    for (const memory_kind kind : {memory_kind::shared, memory_kind::device})
      EXPECT_EQ(allocate_and_free(kind, quarter, card), allocate_and_free(kind, quarter, card));
  stream(1).synchronize();
  EXPECT_EQ(test_driver::live_allocations(), 4U);
  stream().synchronize();
  EXPECT_EQ(test_driver::live_allocations(), 0U);
  EXPECT_EQ(control().blocking_frees, 0U);
}

TEST_F(cuda_memory_beside_work, keeps_any_number_of_small_blocks) {
  std::vector<void *> blocks(1000);
  for (void *&block : blocks) block = gpu().allocate(memory_kind::host, 8, 1);
  for (void *block : blocks) gpu().deallocate(memory_kind::host, block, 8);
  stream().mark(backend::timing::untimed)->wait();
  EXPECT_EQ(test_driver::live_allocations(), 256U);
  EXPECT_EQ(control().blocking_frees, 0U);
}

TEST_F(cuda_memory_beside_work, goes_back_when_only_the_works_dependent_is_waited_for) {
  allocate_and_free(memory_kind::device, quarter);
  stream(1).wait_for(*stream().mark(backend::timing::untimed));
  stream(1).synchronize();
  EXPECT_EQ(test_driver::live_allocations(), 0U);
}

TEST_F(cuda_memory_beside_work, keeps_a_dead_streams_scratch) {
  auto brief = gpu().make_stream();
  auto launch = launch_of(*code, {1, 1, 1});
  launch.scratch_bytes = 512;
  brief->launch(launch);
  brief->synchronize();
  brief.reset();
  stream().synchronize();
  EXPECT_EQ(test_driver::live_allocations(), 0U);
  EXPECT_EQ(control().blocking_frees, 0U);
}

TEST_F(cuda_memory_beside_work, waits_only_when_nothing_else_makes_room) {
  void *const large = allocate_and_free(memory_kind::device, 3 * quarter);
  EXPECT_EQ(allocate_and_free(memory_kind::device, 2 * quarter), large);
  EXPECT_EQ(control().blocking_frees, 0U);
  EXPECT_NE(allocate_and_free(memory_kind::device, 4 * quarter), nullptr);
  EXPECT_EQ(control().blocking_frees, 1U);

  auto launch = launch_of(*code, {1, 1, 1});
  launch.scratch_bytes = 512;
  EXPECT_NO_THROW(stream().launch(launch));
}

TEST_F(cuda_memory, runs_out_and_recovers) {
  const std::size_t most = test_driver::memory_bytes / 4 * 3;
  void *first = gpu().allocate(memory_kind::device, most, 1);
  EXPECT_EQ(gpu().allocate(memory_kind::device, most, 1), nullptr);
  for (const memory_kind kind : {memory_kind::host, memory_kind::shared, memory_kind::device}) {
    EXPECT_EQ(gpu().allocate(kind, SIZE_MAX, 1), nullptr);
    EXPECT_EQ(gpu().allocate(kind, SIZE_MAX, 4096), nullptr);
  }
  gpu().deallocate(memory_kind::device, first, most);
  EXPECT_NE(gpu().allocate(memory_kind::device, most, 1), nullptr);
}

TEST_F(cuda_memory, a_copy_either_never_blocks_or_is_complete_on_return) {
  for (const std::size_t bytes : {100, 65536, 65537})
    for (const memory_kind source : every_kind)
      for (const memory_kind target : every_kind) {
        const backend::strided_copy copy{allocate(target, bytes), allocate(source, bytes), {bytes}};
        number_bytes(copy.source.first, bytes);
        if (gpu().can_enqueue(copy)) {
          const unsigned blocked = control().blocking_copies;
          stream().copy(copy);
          EXPECT_EQ(control().blocking_copies, blocked);
          stream().synchronize();
        } else {
          gpu().copy_now(copy);
        }
        EXPECT_EQ(std::memcmp(copy.destination.first, copy.source.first, bytes), 0);
      }
  EXPECT_EQ(test_driver::live_streams(), 2U);
}

TEST_F(cuda_memory, strided_copies_move_exactly_their_box) {
  struct shape {
    backend::extent size;
    std::size_t slice_pitch, driver_calls;
    bool refused = false;
  };
  constexpr std::size_t bytes = 1000;
  for (const auto &[size, slice_pitch, driver_calls, refused] :
       {shape{{5, 7, 1}, 0, 1}, shape{{5, 7, 3}, 240, 1}, shape{{5, 1, 3}, 101, 1},
        shape{{5, 7, 3}, 241, 3}, shape{{5, 7, 1}, 0, 8, true}}) {
    auto from = allocate(memory_kind::host, bytes), to = allocate(memory_kind::device, bytes);
    from.row_pitch_bytes = 10, to.row_pitch_bytes = 24;
    from.slice_pitch_bytes = to.slice_pitch_bytes = slice_pitch;
    number_bytes(from.first, bytes);
    std::vector<std::byte> want(to.first, to.first + bytes);
    for (std::size_t slice = 0; slice < size.slices; ++slice)
      for (std::size_t row = 0; row < size.rows; ++row)
        std::memcpy(&want[to.row(row, slice) - to.first], from.row(row, slice), size.row_bytes);

    if (refused) control().failures["cuMemcpy3DAsync_v2"] = status::invalid_value;
    backend::stream &line = stream();
    control().calls.clear();
    line.copy({to, from, size});
    EXPECT_EQ(control().calls.size(), driver_calls);
    line.synchronize();
    EXPECT_EQ(std::vector(to.first, to.first + bytes), want);
  }
}

TEST_F(cuda_memory, a_large_aligned_box_within_the_device_is_copied_by_a_kernel) {
  constexpr std::size_t bytes = 8 << 20;
  auto from = allocate(memory_kind::device, bytes), to = allocate(memory_kind::device, bytes);
  number_bytes(from.first, bytes);
  for (const backend::extent size :
       {backend::extent{4112, 1100, 1}, {48, 30001, 3}, {4100, 1100, 1}}) {
    from.row_pitch_bytes = size.row_bytes + 16, to.row_pitch_bytes = size.row_bytes + 32;
    from.slice_pitch_bytes = to.slice_pitch_bytes = to.row_pitch_bytes * (size.rows + 1);
    std::vector<std::byte> want(to.first, to.first + bytes);
    for (std::size_t slice = 0; slice < size.slices; ++slice)
      for (std::size_t row = 0; row < size.rows; ++row)
        std::memcpy(&want[to.row(row, slice) - to.first], from.row(row, slice), size.row_bytes);
    control().calls.clear();
    stream().copy({to, from, size});
    stream().synchronize();
    EXPECT_EQ(count_calls("cuLaunchKernel"), size.row_bytes % 16 == 0 ? 1U : 0U);
    EXPECT_EQ(std::memcmp(want.data(), to.first, bytes), 0);
  }
}

TEST_F(cuda_memory, fills_take_any_pattern_at_any_address) {
  for (const std::size_t length : {1, 2, 3, 4, 8, 12, 70000})
    for (const std::size_t offset : {0, 1, 2, 4})
      for (const std::size_t rows : {1, 3}) {
        const backend::extent size{length * 4, rows, rows == 1 ? 1U : 2U};
        const std::size_t pitch = size.row_bytes + 8, bytes = 8 * pitch;
        const auto block = allocate(memory_kind::device, bytes);
        const backend::strided_memory to{block.first + offset, pitch, 4 * pitch, block.kind};
        std::vector<std::byte> pattern(length), want(block.first, block.first + bytes);
        number_bytes(pattern.data(), length);
        for (std::size_t slice = 0; slice < size.slices; ++slice)
          for (std::size_t row = 0; row < rows; ++row)
            for (std::size_t at = 0; at < size.row_bytes; ++at)
              want[to.row(row, slice) + at - block.first] = pattern[at % length];

        stream().fill({to, size, pattern});
        pattern.assign(length, std::byte{0xee});
        stream().synchronize();
        ASSERT_TRUE(std::equal(want.begin(), want.end(), block.first))
            << length << " bytes at " << offset << " in " << rows << " rows";
      }
  EXPECT_EQ(control().blocking_copies, 0U);
  EXPECT_EQ(control().modules.size(), 1U);
}

TEST_F(cuda_memory, a_repetitive_pattern_needs_no_kernel) {
  const std::array<std::byte, 8> zero{};
  const auto to = allocate(memory_kind::device, 64);
  stream().fill({to, {64}, zero});
  stream().synchronize();
  EXPECT_EQ(std::count(to.first, to.first + 64, std::byte{0}), 64);
  EXPECT_TRUE(control().modules.empty());
}

} // namespace
} // namespace sheaf::test
