// Native handles, used with the driver itself.
#include "require_cuda.hpp"

#include <dlfcn.h>

using test::cuda;

namespace {

template <class... Arguments> void driver(const char *symbol, Arguments... arguments) {
  static void *library = dlopen("libcuda.so.1", RTLD_NOW);
  CHECK_EQ(reinterpret_cast<int (*)(Arguments...)>(dlsym(library, symbol))(arguments...), 0);
}

constexpr std::size_t count = 1 << 24;

void native_work_is_part_of_the_host_task(sycl::queue queue) {
  sycl::buffer<unsigned> cells(count);
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor all(cells, handler, sycl::write_only, sycl::no_init);
    handler.host_task([=](const sycl::interop_handle &native) {
      CUcontext current = nullptr;
      driver("cuCtxGetCurrent", &current);
      CHECK(current == native.get_native_context<cuda>());
      for (unsigned value = 1; value <= 20; ++value)
        driver("cuMemsetD32Async", native.get_native_mem<cuda>(all), value, count,
               native.get_native_queue<cuda>());
    });
  });
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor all(cells, handler);
    handler.parallel_for(count, [=](sycl::id<1> i) { all[i] += 1; });
  });
  const sycl::host_accessor result(cells, sycl::read_only);
  CHECK_EQ(std::count(result.begin(), result.end(), 21U), count);
}

void native_commands_are_in_order(sycl::queue queue) {
  sycl::buffer<unsigned> cells(count);
  for (unsigned round = 0; round < 20; ++round) {
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor all(cells, handler);
      handler.ext_codeplay_enqueue_native_command([=](const sycl::interop_handle &native) {
        CHECK(sycl::get_native<cuda>(queue) == native.get_native_queue<cuda>());
        driver("cuMemsetD32Async", native.get_native_mem<cuda>(all), round, count,
               native.get_native_queue<cuda>());
      });
    });
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor all(cells, handler);
      handler.parallel_for(count, [=](sycl::id<1> i) { all[i] += 1; });
    });
  }
  const sycl::host_accessor result(cells, sycl::read_only);
  CHECK_EQ(std::count(result.begin(), result.end(), 20U), count);
}

void native_commands_join_a_graph(sycl::queue queue) {
  unsigned *const cells = sycl::malloc_device<unsigned>(2, queue);
  const auto set = [](unsigned *cell, CUstream stream) {
    driver("cuMemsetD32Async", cell, 7U, std::size_t{1}, stream);
  };
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.add([&](sycl::handler &handler) {
    handler.ext_codeplay_enqueue_native_command(
        [=](const sycl::interop_handle &native) { set(cells, native.get_native_queue<cuda>()); });
  });
  graph.add([&](sycl::handler &handler) {
    handler.ext_codeplay_enqueue_native_command([=](const sycl::interop_handle &native) {
      const CUstream stream = native.get_native_queue<cuda>();
      CUgraph own = native.ext_codeplay_get_native_graph<cuda>();
      driver("cuStreamBeginCaptureToGraph", stream, own, nullptr, nullptr, std::size_t{0}, 0);
      set(cells + 1, stream);
      driver("cuStreamEndCapture", stream, &own);
    });
  });
  auto ready = graph.finalize();
  for (int round = 0; round < 2; ++round) {
    unsigned seen[2] = {};
    queue.copy(cells, seen, 2, queue.ext_oneapi_graph(ready, queue.fill(cells, 0U, 2))).wait();
    CHECK(seen[0] == 7 && seen[1] == 7);
  }
  sycl::free(cells, queue);
}

void a_stream_and_an_event_are_adopted(const sycl::device &device) {
  CHECK(sycl::make_device<cuda>(sycl::get_native<cuda>(device)) == device);
  const sycl::context context(device);
  driver("cuCtxSetCurrent", sycl::get_native<cuda>(context));
  CUstream stream = nullptr;
  CUevent set = nullptr;
  driver("cuStreamCreate", &stream, 1U);
  driver("cuEventCreate", &set, 0U);
  {
    sycl::queue adopted = sycl::make_queue<cuda>(stream, context), other(context, device);
    CHECK(sycl::get_native<cuda>(adopted) == stream);
    auto *cells = sycl::malloc_device<unsigned>(count, adopted);
    driver("cuMemsetD32Async", cells, 5U, count, stream);
    const sycl::event doubled = adopted.parallel_for(count, [=](sycl::id<1> i) { cells[i] *= 2; });
    driver("cuMemsetD32Async", cells, 7U, count - 1, stream);
    driver("cuEventRecord", set, stream);
    unsigned last[2] = {};
    other.copy(cells + count - 2, last, 2, sycl::make_event<cuda>(set, context)).wait();
    CHECK(last[0] == 7 && last[1] == 10);
    driver("cuEventSynchronize", sycl::get_native<cuda>(doubled));
    sycl::free(cells, adopted);
  }
  // Both are still their owner's.
  driver("cuEventDestroy_v2", set);
  driver("cuStreamDestroy_v2", stream);
}

} // namespace

int main() {
  const sycl::device device = test::cuda_device();
  native_work_is_part_of_the_host_task(sycl::queue(device));
  native_work_is_part_of_the_host_task(sycl::queue(device, sycl::property::queue::in_order()));
  native_commands_are_in_order(sycl::queue(device));
  native_commands_are_in_order(sycl::queue(device, sycl::property::queue::in_order()));
  native_commands_join_a_graph(sycl::queue(device));
  a_stream_and_an_event_are_adopted(device);
}
