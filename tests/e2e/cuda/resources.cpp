// What only a real GPU shows: overlap, full memory, moving buffers, printing and timing.
#include "require_cuda.hpp"

#include <chrono>
#include <thread>

#include <unistd.h>

namespace {

/// Each kernel waits for the other, so both see the other only if they run at the same time.
void independent_kernels_overlap(sycl::queue &queue) {
  int *flags = sycl::malloc_device<int>(4, queue);
  const auto meet = [&](int me, long patience) {
    queue.single_task([=] {
      using flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
      flag(flags[me]).store(1);
      for (long tries = 0; tries < patience && flag(flags[1 - me]).load() == 0;) ++tries;
      flags[2 + me] = flag(flags[1 - me]).load();
    });
  };
  meet(0, 0); // loads the module, which may wait for the device
  queue.wait();
  queue.fill(flags, 0, 4).wait();
  meet(0, 100'000'000);
  meet(1, 100'000'000);
  queue.wait();
  int seen[4];
  queue.copy(flags, seen, 4).wait();
  CHECK(seen[2] == 1 && seen[3] == 1);
  sycl::free(flags, queue);
}

void memory_runs_out_and_work_goes_on(sycl::queue &queue) {
  const std::size_t all = queue.get_device().get_info<sycl::info::device::global_mem_size>();
  CHECK(sycl::malloc_device(all, queue) == nullptr); // The driver itself has taken some.
  sycl::buffer<char> too_large(all);
  CHECK_THROWS(sycl::errc::memory_allocation, "", queue.submit([&](sycl::handler &handler) {
    handler.fill(sycl::accessor(too_large, handler, sycl::write_only, sycl::no_init), 'x');
  }));
  int *cell = sycl::malloc_host<int>(1, queue);
  queue.single_task([=] { *cell = 7; }).wait_and_throw();
  CHECK_EQ(*cell, 7);
  sycl::free(cell, queue);
}

void a_buffer_moves_between_gpu_and_cpu(sycl::queue &gpu) {
  sycl::queue cpu(sycl::cpu_selector_v);
  std::vector<unsigned> values(1'000'003, 1);
  {
    sycl::buffer cells(values);
    for (unsigned step = 0; step < 6; ++step)
      (step % 2 ? cpu : gpu).submit([&](sycl::handler &handler) {
        sycl::accessor all(cells, handler);
        handler.parallel_for(cells.get_range(),
                             [=](sycl::id<1> i) { all[i] = all[i] * 10 + step; });
      });
  }
  CHECK_EQ(std::count(values.begin(), values.end(), 1'012'345U), values.size());
}

void fills_of_any_pattern_and_alignment(sycl::queue &queue) {
  constexpr std::size_t bytes = 40'000'000;
  auto *block = sycl::malloc_device<unsigned char>(bytes, queue);
  std::vector<unsigned char> seen(bytes);
  const auto fill = [&](auto pattern, std::size_t offset) {
    std::iota(pattern.begin(), pattern.end(), 1);
    const std::size_t repeats = (bytes - 100) / pattern.size(),
                      end = offset + repeats * pattern.size();
    queue.memset(block, 0, bytes).wait();
    queue.fill(block + offset, pattern, repeats).wait();
    queue.copy(block, seen.data(), bytes).wait();
    for (std::size_t i = 0; i < bytes; ++i)
      CHECK(seen[i] == (i < offset || i >= end ? 0 : pattern[(i - offset) % pattern.size()]));
  };
  fill(std::array<unsigned char, 4>(), 1);
  fill(std::array<unsigned char, 8>(), 8);
  fill(std::array<unsigned char, 12>(), 4);
  fill(std::array<unsigned char, 70001>(), 0);
  sycl::free(block, queue);
}

/// Large enough for the back end's own kernel.
void strided_copies_within_the_device(sycl::queue &queue) {
  for (const sycl::range<3> box : {sycl::range<3>(1, 1100, 1028), {3, 30001, 12}}) {
    const sycl::id<3> from_at(0, 2, 4), to_at(0, 1, 8);
    const sycl::range<3> whole = box + sycl::range<3>(0, 3, 8);
    sycl::buffer<unsigned, 3> source(whole), target(whole);
    {
      const sycl::host_accessor numbers(source), zeros(target);
      std::iota(numbers.begin(), numbers.end(), 1);
      std::fill(zeros.begin(), zeros.end(), 0);
    }
    queue.submit([&](sycl::handler &handler) {
      handler.copy(sycl::accessor(source, handler, box, from_at, sycl::read_only),
                   sycl::accessor(target, handler, box, to_at));
    });
    const sycl::host_accessor sent(source, box, from_at, sycl::read_only);
    const sycl::host_accessor arrived(target, box, to_at, sycl::read_only);
    CHECK(std::equal(sent.begin(), sent.end(), arrived.begin()));
    const sycl::host_accessor all(target, sycl::read_only);
    CHECK_EQ(std::count(all.begin(), all.end(), 0U), whole.size() - box.size());
  }
}

void a_foreign_sub_group_size_is_refused(sycl::queue &queue) {
  CHECK_THROWS(sycl::errc::kernel_not_supported, "4",
               queue.parallel_for(sycl::nd_range<1>(16, 16),
                                  [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(4)]] {}));
}

void kernels_print(sycl::queue &queue) {
  std::FILE *const captured = std::tmpfile();
  const int original = dup(STDOUT_FILENO);
  dup2(fileno(captured), STDOUT_FILENO);
  queue
      .single_task([] {
        sycl::ext::oneapi::experimental::printf("%d %s %zu %.2f %c %lld", -1, "two",
                                                std::size_t{1} << 40, 0.25F, 'x', -5LL);
      })
      .wait();
  std::fflush(stdout);
  dup2(original, STDOUT_FILENO);
  std::string text(100, '\0');
  CHECK_EQ(std::fseek(captured, 0, SEEK_SET), 0);
  text.resize(std::fread(text.data(), 1, text.size(), captured));
  CHECK_EQ(text, "-1 two 1099511627776 0.25 x -5");
}

/// The kernel ends only when the host says so, which bounds its time from below.
void profiling_times_the_kernel(const sycl::device &gpu) {
  using namespace sycl::info::event_profiling;
  using flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  constexpr std::chrono::nanoseconds held = std::chrono::milliseconds(20);
  sycl::queue queue(gpu, sycl::property::queue::enable_profiling());
  int *flags = sycl::malloc_host<int>(2, queue);
  flags[0] = flags[1] = 0;
  const auto before = std::chrono::steady_clock::now();
  sycl::event ran = queue.single_task([=] {
    flag(flags[0]).store(1);
    while (flag(flags[1]).load() == 0) {
    }
  });
  while (flag(flags[0]).load() == 0) std::this_thread::yield();
  std::this_thread::sleep_for(held);
  flag(flags[1]).store(1);
  ran.wait();
  const std::chrono::nanoseconds whole = std::chrono::steady_clock::now() - before;
  const std::uint64_t start = ran.get_profiling_info<command_start>();
  const std::chrono::nanoseconds taken(ran.get_profiling_info<command_end>() - start);
  CHECK(ran.get_profiling_info<command_submit>() <= start);
  CHECK(held * 0.99 <= taken && taken <= whole);
  sycl::free(flags, queue);
}

/// Constructed before the driver starts, so destroyed after whatever the driver leaves for exit.
struct written_back_at_exit {
  int value = 1;
  std::optional<sycl::buffer<int>> buffer;
  ~written_back_at_exit() {
    if (!buffer) return;
    buffer.reset();
    CHECK_EQ(value, 2);
  }
} at_exit;

} // namespace

int main() {
  if (const char *selector = std::getenv("ONEAPI_DEVICE_SELECTOR"))
    setenv("ONEAPI_DEVICE_SELECTOR", (selector + std::string(";native_cpu:*")).c_str(), 1);
  sycl::queue queue(test::cuda_device());
  independent_kernels_overlap(queue);
  memory_runs_out_and_work_goes_on(queue);
  a_buffer_moves_between_gpu_and_cpu(queue);
  fills_of_any_pattern_and_alignment(queue);
  strided_copies_within_the_device(queue);
  a_foreign_sub_group_size_is_refused(queue);
  kernels_print(queue);
  profiling_times_the_kernel(queue.get_device());

  at_exit.buffer.emplace(&at_exit.value, sycl::range<1>(1));
  queue.submit([](sycl::handler &handler) {
    sycl::accessor cell(*at_exit.buffer, handler);
    handler.single_task([=] { ++cell[0]; });
  });
}
