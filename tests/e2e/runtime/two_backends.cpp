// Buffers, events and host memory pass between the native CPU and a device of another back end.
// BUILD: -O1
// BACKENDS: cuda opencl level_zero
#include "check.hpp"
#include "system.hpp"

#include <numeric>

namespace {

constexpr int count = 700'001;

sycl::event scale_and_add(sycl::queue &queue, sycl::buffer<int> &values, int factor, int term) {
  return queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(values, group, sycl::read_write);
    group.parallel_for(values.get_range(), [=](sycl::id<1> i) { all[i] = all[i] * factor + term; });
  });
}

void check_buffer(sycl::queue &cpu, sycl::queue &other) {
  std::vector<int> data(count);
  std::iota(data.begin(), data.end(), 0);
  constexpr int half = 1 << 18;
  {
    sycl::buffer<int> values(data.data(), count);
    scale_and_add(other, values, 2, 1);
    scale_and_add(cpu, values, 3, 0);
    scale_and_add(other, values, 1, -5);
    sycl::buffer<int> front(values, 0, half), back(values, half, count - half);
    scale_and_add(cpu, front, 1, 100);
    scale_and_add(other, back, 1, 200);
    scale_and_add(cpu, values, -1, 0);
  }
  for (int i = 0; i < count; ++i)
    CHECK_EQ(data[i], -((i * 2 + 1) * 3 - 5 + (i < half ? 100 : 200)));
}

void check_events(sycl::queue &cpu, sycl::queue &other) {
  int *const near = sycl::malloc_shared<int>(count, cpu);
  int *const far = sycl::malloc_device<int>(count, other);
  const auto step = [](sycl::queue &queue, const sycl::event &after, int *values) {
    return queue.parallel_for(count, after, [=](std::size_t i) { values[i] += 1; });
  };
  sycl::event last = cpu.fill(near, 0, count);
  for (int round = 0; round < 3; ++round) {
    last = other.copy(near, far, count, step(cpu, last, near));
    last = other.copy(far, near, count, step(other, last, far));
  }
  last.wait_and_throw();
  CHECK_EQ(std::count(near, near + count, 6), count);
  sycl::free(near, cpu);
  sycl::free(far, other);
}

} // namespace

int main() {
  if (const char *const chosen = std::getenv("ONEAPI_DEVICE_SELECTOR"))
    test::set_variable("ONEAPI_DEVICE_SELECTOR", (chosen + std::string(";native_cpu:*")).c_str());
  const auto is_native = [](const sycl::device &device) {
    return device.get_backend() == sycl::backend::ext_oneapi_native_cpu;
  };
  const auto all = sycl::device::get_devices();
  if (std::all_of(all.begin(), all.end(), is_native)) {
    std::cerr << "there is no second back end\n";
    return 77;
  }

  // A GPU comes first, and then the native CPU before any other.
  CHECK(is_native(sycl::device(sycl::cpu_selector_v)));
  CHECK_EQ(is_native(sycl::device()),
           sycl::device::get_devices(sycl::info::device_type::gpu).empty());

  sycl::queue cpu(sycl::cpu_selector_v);
  for (const sycl::device &device : all) {
    if (is_native(device)) continue;
    sycl::queue other(device);
    check_buffer(cpu, other);
    check_events(cpu, other);
  }
}
