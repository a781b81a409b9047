// Graphs, recorded and built, that are submitted more than once.
// BUILD: -O1
#include "gate.hpp"
#include "shared_array.hpp"
#include "system.hpp"

#include <fstream>

namespace {

namespace graphs = sycl::ext::oneapi::experimental;
using graphs::command_graph;
using graphs::node;
using graphs::node_type;
using graphs::property::node::depends_on;
using sycl::errc;

constexpr int count = 300;
const sycl::property_list with_buffers{graphs::property::graph::assume_buffer_outlives_graph()};

/// Appends a digit to each cell, so that a result spells the order of its commands.
struct append {
  int *cells;
  int digit;
  void operator()(sycl::id<1> at) const { cells[at] = cells[at] * 10 + digit; }
};

auto appending(int *cells, int digit) {
  return [=](sycl::handler &group) { group.parallel_for(count, append{cells, digit}); };
}

bool all_are(const int *cells, int wanted) {
  return std::count(cells, cells + count, wanted) == count;
}

std::vector<node> nodes_of(std::initializer_list<sycl::event> events) {
  std::vector<node> all;
  for (const sycl::event &each : events) all.push_back(node::get_node_from_event(each));
  return all;
}

bool follows(const sycl::event &later, std::initializer_list<sycl::event> earlier) {
  const std::vector<node> found = node::get_node_from_event(later).get_predecessors();
  const std::vector<node> wanted = nodes_of(earlier);
  return std::is_permutation(found.begin(), found.end(), wanted.begin(), wanted.end());
}

void recording_runs_nothing_and_keeps_the_order() {
  sycl::queue &queue = test::queue();
  const auto cells = test::shared_array<int>(count);
  command_graph graph(queue);
  graph.begin_recording(queue);
  CHECK(queue.ext_oneapi_get_state() == graphs::queue_state::recording);
  CHECK(queue.ext_oneapi_get_graph() == graph && !queue.ext_oneapi_get_last_event());
  queue.submit(appending(cells.get(), 1));
  const sycl::event last = queue.submit(appending(cells.get(), 2));
  CHECK(nodes_of({queue.ext_oneapi_get_last_event().value()}) == nodes_of({last}));
  graph.end_recording();
  queue.wait();
  CHECK(all_are(cells.get(), 0));

  auto ready = graph.finalize();
  queue.ext_oneapi_graph(ready);
  queue.submit(appending(cells.get(), 3));
  graphs::execute_graph(queue, ready);
  queue.ext_oneapi_graph(ready).wait();
  CHECK(all_are(cells.get(), 1231212));
}

void events_and_barriers_make_edges() {
  sycl::queue one, other;
  const auto left = test::shared_array<int>(count), right = test::shared_array<int>(count);
  command_graph graph(one.get_context(), one.get_device());
  graph.begin_recording(one);
  const sycl::event a = one.submit(appending(left.get(), 1));
  const sycl::event b = one.submit(appending(right.get(), 2));
  const sycl::event c = one.parallel_for(count, a, append{left.get(), 3});
  const sycl::event fence = one.ext_oneapi_submit_barrier();
  const sycl::event d = one.submit(appending(right.get(), 4));
  const sycl::event e = other.parallel_for(count, c, append{left.get(), 5});
  CHECK(other.ext_oneapi_get_state() == graphs::queue_state::recording);
  const sycl::event partial = other.ext_oneapi_submit_barrier({d, e});
  const sycl::event f = other.submit(appending(right.get(), 6));
  graph.end_recording();
  CHECK(other.ext_oneapi_get_state() == graphs::queue_state::executing);

  CHECK(graph.get_root_nodes() == nodes_of({a, b}));
  CHECK(follows(fence, {b, c}) && follows(d, {fence}) && follows(e, {c}));
  CHECK(follows(partial, {d, e}) && follows(f, {partial}));
  one.ext_oneapi_graph(graph.finalize()).wait();
  CHECK(all_are(left.get(), 135) && all_are(right.get(), 246));
}

void edges_decide_and_sub_graphs_nest() {
  sycl::queue queue;
  const auto cells = test::shared_array<int>(count);
  command_graph inner(queue), outer(queue);
  node second = inner.add(appending(cells.get(), 2)), first = inner.add(appending(cells.get(), 1));
  inner.make_edge(first, second);
  CHECK_THROWS(errc::invalid, "cycle", inner.make_edge(second, first));
  CHECK_THROWS(errc::invalid, "itself", inner.make_edge(first, first));
  CHECK_THROWS(errc::invalid, "another graph", outer.make_edge(first, second));
  auto part = inner.finalize();

  const auto nest = [&](sycl::handler &group) { group.ext_oneapi_graph(part); };
  const node start = outer.add(nest);
  outer.add(appending(cells.get(), 3), depends_on(start));
  const node join = outer.add(graphs::property::node::depends_on_all_leaves());
  outer.add(nest, {depends_on(join, start)});
  CHECK(start.get_type() == node_type::subgraph && join.get_type() == node_type::empty);
  queue.ext_oneapi_graph(part, queue.ext_oneapi_graph(outer.finalize())).wait();
  CHECK(all_are(cells.get(), 1231212));
  queue.ext_oneapi_graph(command_graph(queue).finalize()).wait();

  const std::string path = test::temporary_file("graph") + ".dot";
  inner.print_graph(path, true);
  const std::string text = test::take_text(path);
  for (const char *wanted : {"digraph", "n1 -> n0;", "append", "._ZN4sycl", "range {300}"})
    CHECK(text.find(wanted) != std::string::npos);
  CHECK_THROWS(errc::invalid, ".dot", inner.print_graph("graph.svg"));
  CHECK_THROWS(errc::invalid, "cannot write", inner.print_graph("/no/such/folder.dot"));
}

void submissions_of_one_graph_never_overlap() {
  sycl::queue one, other;
  const auto cells = test::shared_array<int>(count);
  command_graph graph(one);
  graph.add(appending(cells.get(), 1));
  auto ready = graph.finalize();
  test::gate gate(one);
  one.ext_oneapi_graph(ready, one.parallel_for(count, gate.event, append{cells.get(), 2}));
  const sycl::event later = other.ext_oneapi_graph(ready);
  CHECK(!test::is_complete(later));
  gate.open();
  later.wait();
  CHECK(all_are(cells.get(), 211));
}

void copies_and_fills_read_their_sources_each_time() {
  sycl::queue &queue = test::queue();
  std::vector<int> input(count), output(count), rows(count);
  int *const cells = sycl::malloc_device<int>(2 * count, queue);
  const auto shared = test::shared_array<int>(count);
  command_graph graph(queue);
  graph.begin_recording(queue);
  queue.memset(cells, 0, 2 * count * sizeof(int));
  queue.copy(input.data(), cells, 100);
  queue.fill(cells + 100, 7, 100);
  queue.fill(cells + 200, std::array<int, 2>{8, 9}, 50);
  queue.parallel_for(count, append{cells, 1});
  queue.memcpy(cells + count, cells, count * sizeof(int));
  queue.ext_oneapi_fill2d(cells + count, 10, 5, 1, 30);
  queue.prefetch(shared.get(), 4);
  queue.mem_advise(shared.get(), 4, 0);
  queue.copy(cells + count, output.data(), count);
  queue.ext_oneapi_copy2d(cells, 100, rows.data(), 2, 2, 3);
  graph.end_recording(queue);

  std::vector<node_type> types;
  for (const node &each : graph.get_nodes()) types.push_back(each.get_type());
  using type = node_type;
  CHECK(types == std::vector{type::memset, type::memcpy, type::memfill, type::memfill, type::kernel,
                             type::memcpy, type::memfill, type::prefetch, type::memadvise,
                             type::memcpy, type::memcpy});
  auto ready = graph.finalize();
  for (int round = 1; round <= 3; ++round) {
    std::fill(input.begin(), input.end(), round);
    queue.ext_oneapi_graph(ready).wait();
    for (int at = 0; at < count; ++at) {
      const int source = at < 100 ? round : at < 200 ? 7 : 8 + at % 2;
      CHECK_EQ(output[at], at % 10 == 0 ? 5 : source * 10 + 1);
    }
    CHECK(rows[1] == round * 10 + 1 && rows[2] == 71 && rows[5] == 91);
  }
  sycl::free(cells, queue);
}

graphs::device_global<int> rounds;

void reductions_side_by_side_and_a_device_global() {
  sycl::queue queue;
  const auto sums = test::shared_array<int>(5);
  command_graph graph(queue);
  for (int index = 0; index < 4; ++index)
    graph.add([&](sycl::handler &group) {
      group.parallel_for(sycl::range<1>(20'000), sycl::reduction(&sums[index], sycl::plus<>()),
                         [=](sycl::id<1>, auto &sum) { sum += index + 1; });
    });
  const node counted =
      graph.add([](sycl::handler &group) { group.single_task([] { ++rounds.get(); }); });
  graph.add([&](sycl::handler &group) { group.copy(rounds, &sums[4]); }, depends_on(counted));
  auto ready = graph.finalize();
  for (int round = 0; round < 3; ++round) queue.ext_oneapi_graph(ready);
  queue.wait();
  for (int index = 0; index < 4; ++index) CHECK_EQ(sums[index], 60'000 * (index + 1));
  CHECK_EQ(sums[4], 3);
}

void buffers_move_between_kernels_and_host_tasks() {
  sycl::queue queue;
  std::vector<int> first(count, 1), copied(count);
  sycl::buffer<int> cells(first);
  const auto on_device = [&](int digit) {
    return queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(cells, group);
      group.parallel_for(count, [=](sycl::id<1> at) { all[at] = all[at] * 10 + digit; });
    });
  };
  command_graph plain(queue), graph(queue, with_buffers);
  plain.begin_recording(queue);
  CHECK_THROWS(errc::invalid, "assume_buffer_outlives_graph", on_device(0));
  plain.end_recording();
  graph.begin_recording(queue);
  CHECK_THROWS(errc::invalid, "set_write_back", on_device(0));
  cells.set_write_back(false);

  const sycl::event kernel = on_device(2);
  const sycl::event task = queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(cells, group, sycl::read_write_host_task);
    group.host_task([=] {
      for (int &each : all) each = each * 10 + 3;
    });
  });
  const sycl::event again = on_device(4);
  queue.submit([&](sycl::handler &group) {
    group.copy(sycl::accessor(cells, group, sycl::read_only), copied.data());
  });
  CHECK(follows(task, {kernel}) && follows(again, {task}));
  CHECK_THROWS(errc::invalid, "recorded", cells.get_host_access());
  graph.end_recording();

  auto ready = graph.finalize();
  queue.ext_oneapi_graph(ready);
  on_device(5);
  queue.ext_oneapi_graph(ready).wait();
  CHECK(all_are(&cells.get_host_access()[0], 12345234) && all_are(copied.data(), 12345234));
  cells = sycl::buffer<int>(1);
  CHECK_THROWS(errc::invalid, "destroyed", queue.ext_oneapi_graph(ready));
}

void host_code_runs_each_time_and_throws_to_the_submitter() {
  int errors = 0, native_calls = 0;
  sycl::queue queue([&](const sycl::exception_list &list) { errors += list.size(); });
  const auto cells = test::shared_array<int>(count);
  auto owned = std::make_shared<int>(0);
  {
    command_graph graph(queue);
    {
      sycl::queue gone{sycl::property::queue::in_order()};
      graph.begin_recording(gone);
      gone.submit(appending(cells.get(), 1));
      gone.submit([&](sycl::handler &group) {
        group.host_task([owned, first = cells.get()] {
          for (int at = 0; at < count; ++at) first[at] = first[at] * 10 + 2;
          ++*owned;
          throw std::runtime_error("from a node");
        });
      });
      gone.submit(appending(cells.get(), 3));
    }
    graph.add([&](sycl::handler &group) {
      group.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle &native) {
        ++native_calls;
        CHECK_EQ(native.ext_codeplay_has_graph(),
                 native.get_backend() == sycl::backend::ext_oneapi_cuda);
      });
    });
    auto ready = graph.finalize();
    queue.ext_oneapi_graph(ready);
    queue.ext_oneapi_graph(ready);
  }
  queue.wait_and_throw();
  CHECK(all_are(cells.get(), 123123) && *owned == 2 && errors == 2);
  CHECK_EQ(native_calls, queue.get_backend() == sycl::backend::ext_oneapi_cuda ? 1 : 2);
  // Under the checker each node is a command, and the runtime may let go of it a moment later.
  if (!test::is_checked) CHECK_EQ(owned.use_count(), 1);
}

void profiling_must_be_asked_for() {
  namespace times = sycl::info::event_profiling;
  sycl::queue queue{sycl::property::queue::enable_profiling()};
  const auto cells = test::shared_array<int>(count);
  command_graph graph(queue);
  graph.add(appending(cells.get(), 1));
  const sycl::event timed =
      queue.ext_oneapi_graph(graph.finalize(graphs::property::graph::enable_profiling()));
  CHECK(timed.get_profiling_info<times::command_submit>() <=
        timed.get_profiling_info<times::command_start>());
  CHECK(timed.get_profiling_info<times::command_start>() <=
        timed.get_profiling_info<times::command_end>());
  CHECK_THROWS(errc::invalid, "graph::enable_profiling",
               queue.ext_oneapi_graph(graph.finalize()).get_profiling_info<times::command_end>());
  queue.wait();
}

void misuse_throws() {
  sycl::queue queue, other, elsewhere(sycl::context(queue.get_device()), queue.get_device());
  const sycl::event real = queue.ext_oneapi_submit_barrier();
  command_graph graph(queue), second(queue);
  CHECK_THROWS(errc::invalid, "not recording", queue.ext_oneapi_get_graph());
  CHECK_THROWS(errc::invalid, "no graph", node::get_node_from_event(real));
  CHECK_THROWS(errc::invalid, "barrier",
               graph.add([](sycl::handler &group) { group.ext_oneapi_barrier(); }));
  CHECK_THROWS(errc::invalid, "contexts", graph.begin_recording({queue, elsewhere}));
  CHECK_THROWS(errc::invalid, "context", elsewhere.ext_oneapi_graph(graph.finalize()));

  graph.begin_recording(queue);
  second.begin_recording(other);
  const sycl::event recorded = queue.ext_oneapi_submit_barrier({sycl::event()});
  CHECK_THROWS(errc::invalid, "already", graph.begin_recording(queue));
  CHECK_THROWS(errc::invalid, "another graph", second.end_recording(queue));
  CHECK_THROWS(errc::invalid, "recording", graph.add());
  CHECK_THROWS(errc::invalid, "recording", queue.wait());
  CHECK_THROWS(errc::invalid, "recorded", recorded.wait());
  CHECK_THROWS(errc::invalid, "recorded", test::is_complete(recorded));
  CHECK_THROWS(errc::invalid, "recorded",
               recorded.get_profiling_info<sycl::info::event_profiling::command_end>());
  CHECK_THROWS(errc::invalid, "same graph", queue.ext_oneapi_submit_barrier({real}));
  CHECK_THROWS(errc::invalid, "another graph", other.ext_oneapi_submit_barrier({recorded}));
  CHECK_THROWS(errc::invalid, "contexts", elsewhere.ext_oneapi_submit_barrier({recorded}));
  CHECK_EQ(graph.get_nodes().size(), 1);
  graph.end_recording();
  CHECK_THROWS(errc::invalid, "has ended", queue.ext_oneapi_submit_barrier({recorded}));
  second = graph;
  CHECK(other.ext_oneapi_get_state() == graphs::queue_state::executing);

  command_graph unchecked(queue, {graphs::property::graph::no_cycle_check()});
  node a = unchecked.add(), b = unchecked.add(depends_on(a));
  unchecked.make_edge(b, a);
  CHECK_THROWS(errc::invalid, "cycle", unchecked.finalize());
}

} // namespace

int main() {
  static_assert(SYCL_EXT_ONEAPI_GRAPH == 1 && SYCL_EXT_ONEAPI_ENQUEUE_NATIVE_COMMAND == 2);
  test::require(sycl::aspect::usm_shared_allocations);
  CHECK(sycl::device().has(sycl::aspect::ext_oneapi_graph));
  CHECK(sycl::device().has(sycl::aspect::ext_oneapi_limited_graph));
  recording_runs_nothing_and_keeps_the_order();
  events_and_barriers_make_edges();
  edges_decide_and_sub_graphs_nest();
  submissions_of_one_graph_never_overlap();
  copies_and_fills_read_their_sources_each_time();
  reductions_side_by_side_and_a_device_global();
  buffers_move_between_kernels_and_host_tasks();
  host_code_runs_each_time_and_throws_to_the_submitter();
  profiling_must_be_asked_for();
  misuse_throws();
}
