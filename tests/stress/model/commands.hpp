// The SYCL objects behind a program's stores, and the calls that make its commands.
#pragma once

#include "tests/stress/model/execute.hpp"

#include <sycl/sycl.hpp>

namespace model {

namespace bindless = sycl::ext::oneapi::experimental;
using byte_buffer = sycl::buffer<std::uint8_t, 2>;

struct live_store {
  /// Pageable memory, or a buffer's host data.
  std::unique_ptr<std::uint8_t[]> own;
  std::uint8_t *first = nullptr;
  std::optional<byte_buffer> buffer;
  std::optional<bindless::image_mem> image;
  bindless::unsampled_image_handle handle;
};

inline bindless::image_descriptor image_of_bytes(std::size_t width, std::size_t height) {
  return {sycl::range<2>(width, height), 1, sycl::image_channel_type::unsigned_int8};
}

/// What one step of a running program can use.
struct step_context {
  const program &whole;
  std::size_t number;
  std::vector<live_store> &stores;
  /// Set for a graph, which does not keep its sub-buffers alive.
  std::vector<byte_buffer> *kept_buffers = nullptr;

  const step &get() const { return whole.steps[number]; }
  const store &store_of(const window &part) const { return whole.stores[part.store]; }
  std::uint8_t *address_of(const window &part) const {
    return stores[part.store].first + part.offset;
  }

  /// Makes an accessor to a window of a buffer, through its sub-buffer.
  template <class Accessor, class... Handler>
  Accessor access(const window &part, bool overwrites, Handler &...group) const {
    byte_buffer &all = stores[part.store].buffer.value();
    byte_buffer range = part.rows == store_of(part).rows
                            ? all
                            : byte_buffer(all, {part.first_row, 0}, {part.rows, part.pitch});
    if (kept_buffers) kept_buffers->push_back(range);
    return Accessor(
        range, group..., sycl::range<2>(part.height, part.width),
        sycl::id<2>(part.offset / part.pitch - part.first_row, part.offset % part.pitch),
        overwrites ? sycl::property_list(sycl::no_init) : sycl::property_list());
  }

  /// Fails unless the window that starts at `first` holds `expected`, or that is empty.
  void check(const window &part, const std::uint8_t *first, const bytes &expected) const;
  /// Checks both windows, and then does the step's work on them. Either may be null.
  void work_on_host(std::uint8_t *to, const std::uint8_t *from) const;
};

/// Counts its copies, which commands and queues must not keep.
using token = std::shared_ptr<const int>;

void describe_command(sycl::handler &group, const step_context &context, const token &kept);

/// How many steps, from `first` on, are submitted as one graph. Zero for most.
std::size_t graph_length(const program &whole, std::size_t first);
/// `after` are the events of steps before the graph.
sycl::event submit_graph(sycl::queue &queue, const std::vector<sycl::event> &after,
                         step_context context, std::size_t length, const token &kept);

} // namespace model
