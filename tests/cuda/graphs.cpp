// What a command graph becomes in the driver.
// RUN: sheaf++ -fsycl -O1 -fsheaf-cpu-levels=1 -fsycl-targets=nvptx64-nvidia-cuda %s \
// RUN:   %test_driver -o %t
// RUN: env SHEAF_SPECIALIZE=on %t
#include "check.hpp"
#include "tests/unit/cuda/test_driver.hpp"

extern "C" int cuMemsetD32Async(int *, unsigned, std::size_t, CUstream);

namespace {

namespace graphs = sycl::ext::oneapi::experimental;
using graphs::command_graph;
using graphs::property::node::depends_on;
using test_driver::control;
using test_driver::count_calls;

constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
constexpr graphs::property::graph::updatable updatable;

struct scatter {
  int *cells;
  int stride;
  void operator()(sycl::id<1> at) const { cells[at * stride % 64] = 1; }
};

int stride_of(const test_driver::launch &seen) {
  scatter closure{};
  std::memcpy(&closure, seen.closure.data(), sizeof closure);
  return closure.stride;
}

command_graph<> chain(sycl::queue &queue, int *cells, std::vector<int> strides, int items = 8) {
  command_graph graph(queue);
  graph.begin_recording(queue);
  for (const int stride : strides) queue.parallel_for(items, scatter{cells, stride});
  graph.end_recording();
  return graph;
}

/// Returns the strides of the kernels, in the order in which they ran.
template <class Graph> std::vector<int> run(sycl::queue &queue, const Graph &ready) {
  control().calls.clear();
  control().launches.clear();
  queue.ext_oneapi_graph(ready).wait_and_throw();
  std::vector<int> strides;
  for (const test_driver::launch &each : control().launches) strides.push_back(stride_of(each));
  return strides;
}

void a_replay_is_one_call(sycl::queue &queue, int *cells) {
  const auto ready = chain(queue, cells, {1, 2, 3}).finalize();
  CHECK(run(queue, ready) == std::vector{1, 2, 3});
  control().calls.clear();
  for (int round = 0; round < 5; ++round) queue.ext_oneapi_graph(ready);
  CHECK_EQ(count_calls("cuGraphLaunch"), 5);
  CHECK_EQ(count_calls("cuLaunchKernel") + count_calls("cuEventRecord"), 0);
  queue.wait();
}

void edges_survive_empty_nodes_and_splits(sycl::queue &queue, int *cells) {
  command_graph graph(queue);
  const auto kernel = [&](int stride) {
    return [=](sycl::handler &group) { group.parallel_for(8, scatter{cells, stride}); };
  };
  const graphs::property::node::depends_on_all_leaves last;
  for (int stride = 1; stride <= 6; ++stride) graph.add(kernel(stride));
  graph.add(last);
  graph.add(kernel(7), last);
  graph.add(last);
  graph.add([&](sycl::handler &group) { group.fill(cells, 0x01020304, 32); }, last);
  graph.add([&](sycl::handler &group) { group.copy(cells, cells + 32, 32); }, last);
  int seen = 0;
  graph.add([&](sycl::handler &group) { group.copy(cells + 63, &seen, 1); }, last);
  graph.add(kernel(8), last);
  graph.add(kernel(9), last);
  // The stand-in runs nodes that nothing orders backwards.
  CHECK(run(queue, graph.finalize()) == std::vector{6, 5, 4, 3, 2, 1, 7, 8, 9});
  CHECK(seen == 0x01020304 && count_calls("cuGraphLaunch") == 2);
}

void an_update_sets_only_what_changed(sycl::queue &queue, int *cells) {
  graphs::dynamic_parameter stride(77);
  command_graph graph = chain(queue, cells, {1, 2});
  const graphs::node changing = graph.add(
      [&](sycl::handler &group) {
        group.set_arg(1, stride);
        group.parallel_for(8, scatter{cells, 77});
      },
      depends_on(graph.get_nodes().back()));
  auto ready = graph.finalize(updatable);
  run(queue, ready);
  CHECK_EQ(count_calls("cuGraphLaunch"), 0);
  run(queue, ready);
  stride.update(5);
  ready.update(changing);
  CHECK(run(queue, ready) == std::vector{1, 2, 5});
  CHECK_EQ(count_calls("cuGraphExecKernelNodeSetParams_v2"), 1);
  CHECK_EQ(count_calls("cuGraphInstantiateWithFlags"), 0);

  control().failures["cuGraphExecKernelNodeSetParams_v2"] = test_driver::status::invalid_value;
  stride.update(6);
  ready.update(changing);
  CHECK(run(queue, ready) == std::vector{1, 2, 6});
}

void a_refused_graph_runs_on_the_stream(sycl::queue &queue, int *cells) {
  control().failures["cuGraphInstantiateWithFlags"] = test_driver::status::not_supported;
  CHECK(run(queue, chain(queue, cells, {1, 2}).finalize()) == std::vector{1, 2});
  CHECK_EQ(count_calls("cuLaunchKernel"), 2);
}

void replays_get_variants_and_updates_check_them(sycl::queue &queue, int *cells) {
  constexpr int items = 1 << 16;
  auto ready = chain(queue, cells, {3, 3}, items).finalize(updatable);
  const auto module = [&] { return run(queue, ready), control().launches.back().module; };
  const std::size_t general = module();
  while (module() == general) {
  }
  CHECK_EQ(count_calls("cuGraphLaunch"), 1);
  ready.update(chain(queue, cells, {5, 5}, items));
  CHECK_EQ(module(), general);
}

void a_native_command_is_called_once(sycl::queue &queue, int *cells) {
  int calls = 0, seen = 0;
  command_graph graph(queue);
  graph.add([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle &native) {
      ++calls;
      cuMemsetD32Async(cells, 42, 1, native.get_native_queue<cuda>());
    });
  });
  const auto ready = graph.finalize();
  for (int round = 0; round < 2; ++round) {
    queue.memset(cells, 0, sizeof(int));
    queue.ext_oneapi_graph(ready);
    queue.copy(cells, &seen, 1).wait();
    CHECK(seen == 42 && calls == 1);
  }
}

} // namespace

int main() {
  sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
  int *const cells = sycl::malloc_device<int>(64, queue);
  a_replay_is_one_call(queue, cells);
  edges_survive_empty_nodes_and_splits(queue, cells);
  an_update_sets_only_what_changed(queue, cells);
  a_refused_graph_runs_on_the_stream(queue, cells);
  a_native_command_is_called_once(queue, cells);
  replays_get_variants_and_updates_check_them(queue, cells);
}
