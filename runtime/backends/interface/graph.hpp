// A driver's own graphs, which replay many launches, copies and fills for the cost of one. A back
// end need not have them: the work of a command graph then goes on a stream piece by piece.
#pragma once

#include "runtime/backends/interface/stream.hpp"

#include <variant>

namespace sheaf::backend {

/// `std::monostate` only joins other nodes.
using graph_work = std::variant<std::monostate, kernel_launch, strided_copy, pattern_fill>;

struct graph_node {
  graph_work work;
  /// Indices of earlier nodes, each at most once.
  std::vector<std::uint32_t> after;
};

/// Calls come from one thread at a time, and each launch is ordered after the one before. A graph
/// copies what it needs of its nodes, and may be destroyed while a launch is under way.
class graph {
public:
  virtual ~graph() = default;

  /// Enqueues all the work, on a stream of the graph's device.
  virtual void launch(stream &) = 0;
  /// Changes later launches only. False if the graph cannot take on these nodes, and is now of no
  /// use.
  virtual bool update(std::span<const graph_node>) = 0;
};

/// Collects what a native command does with the driver's own API.
class native_recorder {
public:
  /// Work that is put on this stream becomes part of the graph, until `native_graph` is called.
  virtual native_handle native_stream() noexcept = 0;
  /// From now on the caller adds to the graph itself.
  virtual native_handle native_graph() noexcept = 0;

protected:
  ~native_recorder() = default;
};

/// One device's graphs. Thread-safe.
class graph_maker {
public:
  virtual bool accepts(const graph_work &) = 0;
  /// Only for work that `accepts` holds for.
  virtual std::unique_ptr<graph> make(std::span<const graph_node>) = 0;
  /// Calls `record` once. The result cannot be updated.
  virtual std::unique_ptr<graph>
  make_native(const std::function<void(native_recorder &)> &record) = 0;

protected:
  ~graph_maker() = default;
};

} // namespace sheaf::backend
