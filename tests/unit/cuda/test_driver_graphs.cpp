// The test driver's entry points for graphs. A node is the call that would enqueue its work. A
// launch makes those calls, and always takes the newest node that the edges allow, so that a
// missing edge shows.
#include "tests/unit/cuda/test_driver_state.hpp"

#include <algorithm>
#include <span>
#include <utility>

using namespace test_driver;

namespace sheaf::cuda {

struct opaque_graph_node {
  graph_handle home;
  std::vector<graph_node_handle> after;
  std::function<status(stream_handle)> enqueue;
  bool is_kernel = false, starts_early = false;
};

struct opaque_graph {
  std::list<opaque_graph_node> nodes;
};

struct opaque_ready_graph {
  /// In running order.
  std::vector<std::pair<graph_node_handle, std::function<status(stream_handle)>>> work;
};

} // namespace sheaf::cuda

extern "C" {
#define DECLARE(name, symbol, parameters) status symbol parameters;
SHEAF_CUDA_ENTRY_POINTS(DECLARE)
#undef DECLARE
}

namespace {

std::set<graph_handle> &live_graphs() {
  static auto *const all = new std::set<graph_handle>;
  return *all;
}

status add_node(const char *symbol, graph_node_handle *node, graph_handle graph,
                std::span<const graph_node_handle> after,
                const std::function<status(stream_handle)> &enqueue) {
  return entry(symbol, needs::context, [&] {
    for (const graph_node_handle each : after)
      if (each->home != graph || std::ranges::count(after, each) != 1)
        return violate("an edge is repeated, or comes from another graph");
    *node =
        &graph->nodes.emplace_back(opaque_graph_node{graph, {after.begin(), after.end()}, enqueue});
    return status::success;
  });
}

std::function<status(stream_handle)> behind_edges(const opaque_graph_node &node,
                                                  std::function<status(stream_handle)> enqueue) {
  if (!node.starts_early) return enqueue;
  return [enqueue = std::move(enqueue)](stream_handle stream) {
    const status result = enqueue(stream);
    return result == status::success ? start_last_launch_early() : result;
  };
}

std::function<status(stream_handle)> kernel_call(const kernel_node_description &given) {
  const auto *const first = static_cast<const std::byte *>(given.arguments[1]);
  return [given, launch = *static_cast<const sheaf::abi::ptx_launch *>(given.arguments[0]),
          closure = std::vector(first, first + given.function->closure_bytes)](
             stream_handle stream) mutable {
    void *arguments[] = {&launch, closure.data()};
    return cuLaunchKernel(given.function, given.grid[0], given.grid[1], given.grid[2],
                          given.block[0], given.block[1], given.block[2], given.shared_bytes,
                          stream, arguments, nullptr);
  };
}

} // namespace

extern "C" {

status cuGraphCreate(graph_handle *graph, unsigned) {
  return entry(__func__, needs::init, [&] { live_graphs().insert(*graph = new opaque_graph); });
}

status cuGraphDestroy(graph_handle graph) {
  return entry(__func__, needs::init, [&] {
    if (live_graphs().erase(graph) == 0) return violate("this is no live graph");
    delete graph;
    return status::success;
  });
}

status cuGraphAddEmptyNode(graph_node_handle *node, graph_handle graph,
                           const graph_node_handle *after, std::size_t count) {
  return add_node(__func__, node, graph, {after, count},
                  [](stream_handle) { return status::success; });
}

status cuGraphAddKernelNode_v2(graph_node_handle *node, graph_handle graph,
                               const graph_node_handle *after, std::size_t count,
                               const kernel_node_description *given) {
  const status result = add_node(__func__, node, graph, {after, count}, kernel_call(*given));
  if (result == status::success) (*node)->is_kernel = true;
  return result;
}

status cuGraphAddDependencies_v2(graph_handle graph, const graph_node_handle *from,
                                 const graph_node_handle *to, const early_edge *,
                                 std::size_t count) {
  return entry(__func__, needs::context, [&] {
    for (std::size_t index = 0; index < count; ++index) {
      for (const graph_node_handle end : {from[index], to[index]})
        if (end->home != graph || !end->is_kernel)
          return violate("an early edge must join two kernels of its graph");
      to[index]->after.push_back(from[index]);
      to[index]->starts_early = true;
    }
    return status::success;
  });
}

status cuGraphAddMemcpyNode(graph_node_handle *node, graph_handle graph,
                            const graph_node_handle *after, std::size_t count,
                            const box_copy *given, context_handle) {
  return add_node(__func__, node, graph, {after, count}, [box = *given](stream_handle stream) {
    return cuMemcpy3DAsync_v2(&box, stream);
  });
}

status cuGraphAddMemsetNode(graph_node_handle *node, graph_handle graph,
                            const graph_node_handle *after, std::size_t count,
                            const memset_node_description *given, context_handle) {
  return add_node(__func__, node, graph, {after, count}, [run = *given](stream_handle stream) {
    return run.element_bytes == 1   ? cuMemsetD8Async(run.first, run.value, run.width, stream)
           : run.element_bytes == 2 ? cuMemsetD16Async(run.first, run.value, run.width, stream)
                                    : cuMemsetD32Async(run.first, run.value, run.width, stream);
  });
}

status cuGraphInstantiateWithFlags(ready_graph_handle *ready, graph_handle graph,
                                   unsigned long long) {
  return entry(__func__, needs::context, [&] {
    *ready = new opaque_ready_graph;
    for (std::set<graph_node_handle> done; done.size() != graph->nodes.size();) {
      opaque_graph_node &next =
          *std::find_if(graph->nodes.rbegin(), graph->nodes.rend(), [&](opaque_graph_node &each) {
            return !done.contains(&each) && std::ranges::all_of(each.after, [&](auto other) {
              return done.contains(other);
            });
          });
      done.insert(&next);
      (*ready)->work.emplace_back(&next, behind_edges(next, next.enqueue));
    }
  });
}

status cuGraphExecKernelNodeSetParams_v2(ready_graph_handle ready, graph_node_handle node,
                                         const kernel_node_description *given) {
  return entry(__func__, needs::context, [&] {
    for (auto &[source, enqueue] : ready->work) {
      if (source != node) continue;
      enqueue = behind_edges(*node, kernel_call(*given));
      return status::success;
    }
    return violate("the node is not in this graph");
  });
}

status cuGraphLaunch(ready_graph_handle ready, stream_handle stream) {
  return entry(__func__, needs::context, [&] {
    const std::size_t logged = control().calls.size();
    status result = status::success;
    for (const auto &[source, enqueue] : ready->work)
      if (result == status::success) result = enqueue(stream);
    control().calls.resize(logged);
    return result;
  });
}

status cuGraphExecDestroy(ready_graph_handle ready) {
  return entry(__func__, needs::init, [&] { delete ready; });
}

status cuStreamBeginCapture_v2(stream_handle stream, int) {
  return entry(__func__, needs::context, [&] {
    if (std::exchange(stream->is_captured, true) || !stream->pending.empty())
      return violate("the stream is being captured already, or has work");
    return status::success;
  });
}

status cuStreamEndCapture(stream_handle stream, graph_handle *graph) {
  return entry(__func__, needs::context, [&] {
    if (!std::exchange(stream->is_captured, false)) return violate("nothing is being captured");
    live_graphs().insert(*graph = new opaque_graph);
    const auto replay = [all = std::exchange(stream->pending, {})](stream_handle onto) {
      return enqueue(onto, [all] {
        for (const auto &each : all) each();
      });
    };
    (*graph)->nodes.push_back({*graph, {}, replay});
    return status::success;
  });
}

} // extern "C"
