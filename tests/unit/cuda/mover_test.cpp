// Small copies and fills that go through the back end's own kernel.
#include "tests/unit/cuda/fixture.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/stream.hpp"

#include <numeric>
#include <thread>

namespace sheaf::test {
namespace {

using backend::strided_memory;

class cuda_mover : public cuda_test {
protected:
  cuda_mover() { chosen.cuda_batches = true; }

  cuda::device &card() { return static_cast<cuda::device &>(gpu()); }
  cuda::stream &line() { return static_cast<cuda::stream &>(stream()); }

  void prepare() {
    card().warm_up_streams(std::nullopt);
    card().own_mover().compile_ahead();
    m_code = gpu().load(m_source.descriptor);
    on_device = allocate(memory_kind::device, bytes);
    pinned = allocate(memory_kind::host, bytes);
    std::iota(counting.begin(), counting.end(), 0);
    gpu().copy_now({on_device, {reinterpret_cast<std::byte *>(counting.data())}, {bytes}});
  }
  void launch(std::size_t index = 0) { stream(index).launch(launch_of(*m_code, {1, 1, 1})); }
  void start_burst() {
    const std::uint64_t before = line().batches().end();
    for (; line().batches().end() == before; std::this_thread::yield()) launch();
  }
  std::vector<std::uint8_t> download() {
    std::vector<std::uint8_t> seen(bytes);
    stream().synchronize();
    gpu().copy_now({{reinterpret_cast<std::byte *>(seen.data())}, on_device, {bytes}});
    return seen;
  }

  static constexpr std::size_t bytes = 256;
  std::vector<std::uint8_t> counting = std::vector<std::uint8_t>(bytes);
  strided_memory on_device, pinned;

private:
  described_kernel m_source{"k"};
  std::unique_ptr<backend::kernel> m_code;
};

TEST_F(cuda_mover, a_burst_takes_fills_and_copies_of_any_alignment) {
  prepare();
  std::vector<std::uint8_t> expected = counting;
  for (std::size_t offset = 0; offset < 17; ++offset)
    for (const std::size_t size : {1, 2, 3, 4, 8, 12, 16}) {
      std::vector<std::uint8_t> pattern(size);
      std::iota(pattern.begin(), pattern.end(), offset * size);
      const auto pattern_bytes = std::as_bytes(std::span(pattern));
      start_burst();
      stream().fill({on_device.moved(offset, 0, 0), {4 * size}, pattern_bytes});
      for (std::size_t at = 0; at < 4 * size; ++at) expected[offset + at] = pattern[at % size];
      start_burst();
      stream().copy({on_device.moved(128 + size, 0, 0), on_device.moved(offset, 0, 0), {5 * size}});
      std::copy_n(&expected[offset], 5 * size, &expected[128 + size]);
      start_burst();
      stream().copy({on_device.moved(96 + offset, 0, 0),
                     {reinterpret_cast<std::byte *>(pattern.data())},
                     {size}});
      std::ranges::copy(pattern, &expected[96 + offset]);
      std::ranges::fill(pattern, 0);
      ASSERT_EQ(download(), expected) << size << " bytes at " << offset;
    }
  EXPECT_GT(control().movements.size(), 2U * 17 * 7);
}

TEST_F(cuda_mover, a_fill_outside_a_burst_goes_to_the_driver) {
  prepare();
  constexpr std::byte zero{};
  launch();
  stream().fill({on_device, {bytes}, {&zero, 1}});
  EXPECT_TRUE(control().movements.empty());
  EXPECT_EQ(download(), std::vector<std::uint8_t>(bytes));
}

TEST_F(cuda_mover, a_signal_ends_a_wait_without_the_driver) {
  prepare();
  launch();
  stream().copy({pinned, on_device, {bytes}});
  ASSERT_EQ(control().movements.size(), 1U);
  EXPECT_TRUE(control().movements[0].starts_early);
  card().gpu().call(card().gpu().api.stream_synchronize, line().handle());

  const std::size_t calls = control().calls.size();
  EXPECT_TRUE(stream().idle());
  stream().synchronize();
  EXPECT_EQ(control().calls.size(), calls);
  EXPECT_EQ(pinned.first[bytes - 1], std::byte{bytes - 1});
}

TEST_F(cuda_mover, a_signal_covers_nothing_that_follows_it) {
  prepare();
  const std::function<void()> followers[] = {[&] { launch(); },
                                             [&] { stream().mark(backend::timing::timed); },
                                             [&] { stream().native(); }};
  for (const auto &follow : followers) {
    stream().copy({pinned, on_device, {bytes}});
    card().gpu().call(card().gpu().api.stream_synchronize, line().handle());
    follow();
    const std::size_t waits = count_calls("cuStreamSynchronize");
    stream().synchronize();
    EXPECT_EQ(count_calls("cuStreamSynchronize"), waits + 1);
  }
  EXPECT_EQ(control().movements.size(), std::size(followers));
}

TEST_F(cuda_mover, a_download_does_not_queue_behind_unrelated_kernels) {
  prepare();
  launch();
  stream().synchronize();
  launch(1);
  stream().copy({pinned, on_device, {bytes}});
  EXPECT_TRUE(control().movements.empty());
  stream().wait_for(*stream(1).mark(backend::timing::untimed));
  stream().copy({pinned, on_device, {bytes}});
  EXPECT_EQ(control().movements.size(), 1U);
}

TEST_F(cuda_mover, a_fault_ahead_of_a_download_is_reported) {
  prepare();
  expect_idle = false;
  control().run_kernel = [](const test_driver::launch &) { return status::illegal_address; };
  launch();
  stream().copy({pinned, on_device, {bytes}});
  EXPECT_TRUE(fails(failure::device_lost, "in flight: k", [&] { stream().synchronize(); }));
}

} // namespace
} // namespace sheaf::test
