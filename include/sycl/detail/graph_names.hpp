// What handlers, queues and back ends need to name of sycl_ext_oneapi_graph.
#pragma once

namespace sycl {
namespace ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
  native_command,
  async_malloc,
  async_free
};

template <graph_state State = graph_state::modifiable> class command_graph;
template <class ValueT> class dynamic_parameter;

} // namespace ext::oneapi::experimental

namespace detail {
template <class Block, class Element, int Dimensions> class dynamic_local_memory;

using modifiable_graph = ext::oneapi::experimental::command_graph<>;
using executable_graph =
    ext::oneapi::experimental::command_graph<ext::oneapi::experimental::graph_state::executable>;
} // namespace detail
} // namespace sycl
