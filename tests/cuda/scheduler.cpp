// The scheduler above the CUDA back end, on a driver that does everything as late as it may.
// RUN: sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -fno-sheaf-cubin %s %test_driver -o %t
// RUN: env TEST_CUDA_CARDS=90,80 %t
#include "check.hpp"
#include "tests/unit/cuda/test_driver.hpp"

using test_driver::control;
using test_driver::count_calls;
using test_driver::status;

class goes_wrong;

namespace {

constexpr auto cuda = sycl::backend::ext_oneapi_cuda;

std::vector<std::string> errors;

void collect(const sycl::exception_list &list) {
  for (const std::exception_ptr &error : list) try {
      std::rethrow_exception(error);
    } catch (const sycl::exception &caught) {
      errors.emplace_back(caught.what());
    }
}

bool mentions(const std::string &text, const char *part) { return text.find(part) != text.npos; }

void in_order_launches_need_no_events(const sycl::device &gpu) {
  sycl::queue queue(gpu, sycl::property::queue::in_order());
  CHECK_EQ(count_calls("cuModuleLoadDataEx"), 0);
  const auto launch = [&] { queue.parallel_for(100, [](sycl::id<1>) {}); };
  launch();
  queue.wait();
  control().calls.clear();
  launch();
  launch();
  queue.wait();
  CHECK(control().calls ==
        std::vector<std::string>{"cuLaunchKernel", "cuLaunchKernel", "cuStreamSynchronize"});
}

void independent_commands_take_different_streams(sycl::queue &queue) {
  control().launches.clear();
  for (int i = 0; i < 2; ++i) queue.single_task([] {});
  queue.wait();
  CHECK(control().launches.at(0).stream != control().launches.at(1).stream);
}

void pageable_copies_are_complete_when_waited_for(sycl::queue &queue) {
  for (const std::size_t count : {10, 100'000}) {
    std::vector<int> source(count, 5), target(count);
    int *middle = sycl::malloc_device<int>(count, queue);
    queue.copy(middle, target.data(), count, queue.copy(source.data(), middle, count)).wait();
    CHECK(target == source);
    sycl::free(middle, queue);
  }
}

// The later rounds put the copy on the kernel's stream, and so never wait for a stream of its own.
void small_results_follow_their_work(sycl::queue &queue) {
  int *const on_device = sycl::malloc_device<int>(1, queue);
  for (int round = 0; round < 300; ++round) {
    queue.wait();
    control().calls.clear();
    std::array<int, 12> results{};
    const int at_once = round % 2 == 0 ? 1 : static_cast<int>(results.size());
    sycl::event last;
    for (int index = 0; index < at_once; ++index)
      last =
          queue.copy(on_device, &results[index], 1, queue.fill(on_device, round + index, 1, last));
    last.wait();
    for (int index = 0; index < at_once; ++index) CHECK_EQ(results[index], round + index);
    if (round == 298) CHECK_EQ(count_calls("cuStreamSynchronize"), 0);
  }
  sycl::free(on_device, queue);
}

void a_buffer_moves_between_all_devices(sycl::queue &first, sycl::queue &second) {
  sycl::queue cpu(sycl::cpu_selector_v);
  std::vector<int> values(4, 0);
  {
    sycl::buffer cells(values);
    const auto set = [&](sycl::queue &queue, int index) {
      queue.submit([&](sycl::handler &handler) {
        handler.fill(sycl::accessor(cells, handler, sycl::range<1>(1), sycl::id<1>(index)),
                     index + 1);
      });
    };
    set(first, 0);
    set(second, 1);
    set(cpu, 2);
    set(first, 3);
  }
  CHECK(values == std::vector{1, 2, 3, 4});
}

void memory_runs_out_and_work_goes_on(sycl::queue &queue) {
  constexpr std::size_t most = test_driver::memory_bytes / 4 * 3;
  void *hog = sycl::malloc_device(most, queue);
  CHECK(hog && !sycl::malloc_device(most, queue));
  sycl::buffer<char> large(most);
  const auto fill = [&] {
    queue.submit([&](sycl::handler &handler) {
      handler.fill(sycl::accessor(large, handler, sycl::write_only, sycl::no_init), 'x');
    });
  };
  CHECK_THROWS(sycl::errc::memory_allocation, "Test GPU", fill());
  sycl::free(hog, queue);
  fill();
  CHECK_EQ(sycl::host_accessor(large)[most - 1], 'x');
}

void refusals_are_synchronous(sycl::queue &queue) {
  CHECK_THROWS(sycl::errc::kernel_not_supported, "4",
               queue.parallel_for(sycl::nd_range<1>(16, 16),
                                  [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(4)]] {}));
  // It must do something: all empty kernels share one module, which is loaded by now.
  const auto launch = [&] {
    queue.single_task([] { sycl::ext::oneapi::experimental::printf("!"); });
  };
  control().failures["cuModuleLoadDataEx"] = status::unsupported_ptx_version;
  CHECK_THROWS(sycl::errc::build, "Update the driver", launch());
  launch();
  queue.wait_and_throw();
}

void native_handles_round_trip(const sycl::device &gpu) {
  sycl::queue queue(gpu, sycl::property::queue::in_order());
  CHECK(sycl::make_device<cuda>(sycl::get_native<cuda>(gpu)) == gpu);
  const CUstream stream = sycl::get_native<cuda>(queue);
  sycl::queue adopted = sycl::make_queue<cuda>(stream, queue.get_context());
  adopted.single_task([] {}).wait();
  CHECK(static_cast<void *>(control().launches.back().stream) == stream);
  CHECK(adopted.get_device() == gpu);
  CHECK_THROWS(sycl::errc::invalid, "not in the context",
               sycl::make_queue<cuda>(stream, sycl::context(sycl::device())));
  CUstream in_task = nullptr;
  queue
      .submit([&](sycl::handler &handler) {
        handler.host_task(
            [&](const sycl::interop_handle &native) { in_task = native.get_native_queue<cuda>(); });
      })
      .wait();
  CHECK(in_task == stream);
  CHECK_THROWS(sycl::errc::backend_mismatch, "cuda",
               sycl::get_native<cuda>(sycl::device(sycl::cpu_selector_v)));
}

void a_fault_loses_one_device(sycl::queue &queue, sycl::queue &other) {
  int *cell = sycl::malloc_device<int>(1, queue);
  control().run_kernel = [](const test_driver::launch &launch) {
    return launch.card == 0 ? status::illegal_address : status::success;
  };
  int copy = 0;
  queue.copy(cell, &copy, 1, queue.single_task<goes_wrong>([] {})).wait();
  queue.wait_and_throw();
  CHECK(!errors.empty() && mentions(errors[0], "goes_wrong") && mentions(errors[0], "is lost"));

  errors.clear();
  try {
    queue.memset(cell, 0, sizeof *cell).wait_and_throw();
  } catch (const sycl::exception &caught) {
    errors.emplace_back(caught.what());
  }
  CHECK(errors.size() == 1 && mentions(errors[0], "Test GPU 0 is lost"));
  sycl::free(cell, queue);

  errors.clear();
  other.single_task([] {}).wait_and_throw();
  CHECK(errors.empty());
}

/// Older than the driver's start, so destroyed after it has shut down.
struct written_back_at_exit {
  int value = 1;
  std::optional<sycl::buffer<int>> buffer;
  ~written_back_at_exit() {
    buffer.reset();
    CHECK_EQ(value, 2);
  }
} at_exit;

} // namespace

int main() {
  const std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  CHECK_EQ(gpus.size(), 2);
  CHECK(sycl::device() == gpus[0]);
  sycl::queue first(gpus[0], collect), second(gpus[1], collect);
  in_order_launches_need_no_events(gpus[0]);
  independent_commands_take_different_streams(first);
  pageable_copies_are_complete_when_waited_for(first);
  small_results_follow_their_work(first);
  sycl::queue in_order(gpus[0], sycl::property::queue::in_order());
  small_results_follow_their_work(in_order);
  a_buffer_moves_between_all_devices(first, second);
  memory_runs_out_and_work_goes_on(first);
  refusals_are_synchronous(first);
  native_handles_round_trip(gpus[1]);
  first.wait_and_throw();
  CHECK(errors.empty());
  a_fault_loses_one_device(first, second);

  at_exit.buffer.emplace(&at_exit.value, sycl::range<1>(1));
  second.submit(
      [](sycl::handler &handler) { handler.fill(sycl::accessor(*at_exit.buffer, handler), 2); });
}
