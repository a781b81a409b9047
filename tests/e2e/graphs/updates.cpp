// Changes to executable graphs. Each graph has run twice first, so that a driver's graph exists.
// BUILD: -O1
#include "gate.hpp"
#include "shared_array.hpp"

namespace {

namespace graphs = sycl::ext::oneapi::experimental;
using graphs::command_graph;
using graphs::dynamic_parameter;
using graphs::node;
using graphs::property::node::depends_on;
using sycl::errc;

constexpr int count = 64;
constexpr graphs::property::graph::updatable updatable;

struct add_to {
  int *cells;
  int amount;
  void operator()(sycl::id<1> at) const { cells[at] += amount; }
};

auto adding(int *cells, int amount, int items = count) {
  return [=](sycl::handler &group) { group.parallel_for(items, add_to{cells, amount}); };
}

template <class Graph> void run(const Graph &ready, int times = 1) {
  while (times-- != 0) test::queue().ext_oneapi_graph(ready);
  test::queue().wait();
}

void a_whole_graph_update_leaves_earlier_submissions_alone() {
  sycl::queue &queue = test::queue();
  const auto first = test::shared_array<int>(count), second = test::shared_array<int>(count);
  const auto record = [&](int *cells, int amount, int items) {
    command_graph graph(queue);
    graph.begin_recording(queue);
    queue.submit(adding(cells, amount, items));
    queue.submit(adding(cells, 10 * amount, items));
    return graph.end_recording(), graph;
  };
  auto ready = record(first.get(), 1, count).finalize(updatable);
  run(ready, 2);

  test::gate gate(queue);
  queue.ext_oneapi_graph(ready);
  ready.update(record(second.get(), 2, count / 2));
  queue.ext_oneapi_graph(ready);
  ready.update(record(second.get(), 3, 0));
  queue.ext_oneapi_graph(ready);
  ready.update(record(second.get(), 4, 1));
  gate.open();
  run(ready);
  CHECK(first[0] == 33 && first[count - 1] == 33);
  CHECK(second[0] == 66 && second[count / 2 - 1] == 22 && second[count / 2] == 0);

  const auto source = record(first.get(), 1, 1);
  CHECK_THROWS(errc::invalid, "updatable", source.finalize().update(source));
  command_graph other(queue);
  other.add(adding(first.get(), 1));
  CHECK_THROWS(errc::invalid, "the source has 1", ready.update(other));
  const node unordered = other.add(adding(first.get(), 1));
  CHECK_THROWS(errc::invalid, "other nodes", ready.update(other));
  CHECK_THROWS(errc::invalid, "not part", ready.update(unordered));
  other.add([&](sycl::handler &group) { group.memset(first.get(), 0, 1); });
  CHECK_THROWS(errc::invalid, "memset", other.finalize(updatable).update(other));
  CHECK_THROWS(errc::invalid, "contexts",
               ready.update(command_graph(sycl::context(queue.get_device()), queue.get_device())));
}

void ranges_change_when_their_node_is_passed() {
  const auto plain = test::shared_array<int>(count), sizes = test::shared_array<int>(count);
  command_graph graph(test::queue());
  node ranged = graph.add(adding(plain.get(), 1, 8));
  node grouped = graph.add([cells = sizes.get()](sycl::handler &group) {
    group.parallel_for(sycl::nd_range<1>(8, 4), [=](sycl::nd_item<1> item) {
      cells[item.get_global_id(0)] = item.get_local_range(0);
    });
  });
  auto ready = graph.finalize(updatable);
  ranged.update_range(sycl::range<1>(16));
  grouped.update_nd_range(sycl::nd_range<1>(32, 16));
  run(ready, 2);
  CHECK(plain[7] == 2 && plain[8] == 0 && sizes[7] == 4 && sizes[8] == 0);
  ready.update({ranged, grouped});
  run(ready);
  CHECK(plain[15] == 1 && plain[16] == 0 && sizes[31] == 16 && sizes[32] == 0);

  ranged.update_nd_range(sycl::nd_range<1>(24, 8));
  grouped.update_range(sycl::range<1>(42));
  run(graph.finalize());
  CHECK(plain[23] == 1 && plain[24] == 0 && sizes[41] == 2 && sizes[42] == 0);
  CHECK_THROWS(errc::invalid, "dimensions", ranged.update_range(sycl::range<2>(2, 2)));
  CHECK_THROWS(errc::nd_range, "divide", grouped.update_nd_range(sycl::nd_range<1>(10, 4)));
  CHECK_THROWS(errc::invalid, "needs a kernel", graph.add().update_range(sycl::range<1>(1)));
}

void parameters_change_only_the_nodes_that_name_them() {
  const auto first = test::shared_array<int>(count), second = test::shared_array<int>(count);
  command_graph graph(test::queue());
  dynamic_parameter where(graph, first.get());
  dynamic_parameter amount(graph, 1000);
  const node named = graph.add([&](sycl::handler &group) {
    group.set_args(where, amount);
    adding(first.get(), 1000)(group);
  });
  graph.add(adding(first.get(), 1000), depends_on(named));
  auto ready = graph.finalize(updatable);
  where.update(second.get());
  amount.update(7);
  run(ready, 2);
  ready.update(named);
  run(ready);
  CHECK(first[count - 1] == 5000 && second[count - 1] == 7);

  CHECK_THROWS(errc::feature_not_supported, "no such value", graph.add([&](sycl::handler &group) {
    group.set_arg(0, where);
    adding(first.get(), 1)(group);
  }));
  CHECK_THROWS(errc::invalid, "only a kernel", graph.add([&](sycl::handler &group) {
    group.set_arg(0, where);
    group.memset(first.get(), 0, 1);
  }));
  CHECK_THROWS(errc::invalid, "command_graph::add",
               test::queue().submit([&](sycl::handler &group) { group.set_arg(0, where); }));
}

void the_index_tells_equal_values_apart() {
  struct two_digits {
    int *cell;
    int tens, ones;
    void operator()() const { *cell = 10 * tens + ones; }
  };
  const auto cell = test::shared_array<int>(1);
  command_graph graph(test::queue());
  dynamic_parameter ones(graph, 1);
  CHECK_THROWS(errc::feature_not_supported, "more than once", graph.add([&](sycl::handler &group) {
    group.set_arg(2, ones);
    group.single_task(two_digits{cell.get(), 1, 1});
  }));
  graph.add([&](sycl::handler &group) {
    group.set_args(cell.get(), 1, ones);
    group.single_task(two_digits{cell.get(), 1, 1});
  });
  ones.update(5);
  run(graph.finalize());
  CHECK_EQ(cell[0], 15);
}

void an_accessor_is_a_parameter() {
  sycl::buffer<int> first(1), second(count), source(1);
  source.get_host_access()[0] = 3;
  const sycl::accessor old(first, sycl::write_only);
  command_graph graph(test::queue(), {graphs::property::graph::assume_buffer_outlives_graph()});
  dynamic_parameter target(graph, old);
  const node kernel = graph.add([&](sycl::handler &group) {
    const sycl::accessor input(source, group, sycl::read_only);
    group.require(target);
    group.set_arg(1, target);
    group.single_task([input, old] { old[0] = input[0] * old.size(); });
  });
  auto ready = graph.finalize(updatable);
  run(ready, 2);
  target.update(sycl::accessor(second, sycl::range<1>(5), sycl::id<1>(9), sycl::write_only));
  ready.update(kernel);
  test::queue().ext_oneapi_graph(ready);
  CHECK_EQ(second.get_host_access()[9], 15);
  CHECK_EQ(first.get_host_access()[0], 3);
}

void local_memory_changes_its_size() {
  const auto cells = test::shared_array<int>(count);
  command_graph graph(test::queue());
  graphs::dynamic_local_accessor<int, 2> tile(graph, {2, 4});
  graphs::dynamic_work_group_memory<int[]> row(graph, 8);
  const auto mirror = [&, first = cells.get()](sycl::handler &group) {
    const sycl::local_accessor<int> fixed(count, group);
    group.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
      const std::size_t own = item.get_local_id(0), last = item.get_local_range(0) - 1;
      tile.get()[own % 2][own / 2] = own;
      row.get()[own] = tile.get().size();
      fixed[own] = 100 * row.get()[own];
      sycl::group_barrier(item.get_group());
      first[own] = fixed[own] + tile.get()[(last - own) % 2][(last - own) / 2];
    });
  };
  node kernel = graph.add(mirror);
  auto ready = graph.finalize(updatable);
  run(ready, 2);
  CHECK(cells[0] == 807 && cells[7] == 800);
  tile.update({2, count / 2});
  row.update(count);
  kernel.update_nd_range(sycl::nd_range<1>(count, count));
  ready.update(kernel);
  run(ready);
  CHECK(cells[0] == 6463 && cells[count - 1] == 6400);

  tile.update({1 << 20, 1 << 20});
  CHECK_THROWS(errc::memory_allocation, "local memory", ready.update(kernel));
  CHECK_THROWS(errc::invalid, "command_graph::add", test::queue().submit(mirror));
  CHECK_THROWS(errc::invalid, "only a kernel", tile.get());
}

void a_dynamic_group_changes_the_command() {
  const auto cells = test::shared_array<int>(count);
  int *const first = cells.get();
  command_graph graph(test::queue());
  const auto task = [=](int value) {
    return [=](sycl::handler &group) { group.host_task([=] { first[1] = first[0] + value; }); };
  };
  const auto negate = [=](sycl::handler &group) { group.single_task([=] { *first *= -1; }); };
  graphs::dynamic_command_group kernels(graph, {adding(first, 1), negate});
  graphs::dynamic_command_group tasks(graph, {task(100), task(200)});
  const node before = graph.add(adding(first, 10));
  const node kernel = graph.add(kernels, depends_on(before));
  const node host = graph.add(tasks, depends_on(kernel));
  auto ready = graph.finalize(updatable);
  run(ready, 2);
  CHECK(cells[0] == 22 && cells[1] == 122);
  kernels.set_active_index(1);
  tasks.set_active_index(1);
  ready.update({kernel, host});
  run(ready);
  CHECK(cells[0] == -32 && cells[1] == 168 && kernels.get_active_index() == 1);

  using graphs::dynamic_command_group;
  CHECK_THROWS(errc::invalid, "index is 2", kernels.set_active_index(2));
  CHECK_THROWS(errc::invalid, "at least one", dynamic_command_group(graph, {}));
  CHECK_THROWS(errc::invalid, "mix", dynamic_command_group(graph, {negate, task(0)}));
  CHECK_THROWS(errc::invalid, "empty", dynamic_command_group(graph, {[](sycl::handler &) {}}));
  CHECK_THROWS(errc::invalid, "another graph", command_graph(test::queue()).add(kernels));

  graph.begin_recording(test::queue());
  const sycl::event recorded = test::queue().submit(negate);
  graph.end_recording();
  dynamic_command_group uneven(graph, {negate, [&](sycl::handler &group) {
                                         group.depends_on(recorded);
                                         negate(group);
                                       }});
  CHECK_THROWS(errc::invalid, "same nodes", graph.add(uneven));
}

} // namespace

int main() {
  test::require(sycl::aspect::usm_shared_allocations);
  a_whole_graph_update_leaves_earlier_submissions_alone();
  ranges_change_when_their_node_is_passed();
  parameters_change_only_the_nodes_that_name_them();
  the_index_tells_equal_values_apart();
  an_accessor_is_a_parameter();
  local_memory_changes_its_size();
  a_dynamic_group_changes_the_command();
}
